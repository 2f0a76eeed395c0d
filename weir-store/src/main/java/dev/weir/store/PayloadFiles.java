package dev.weir.store;

import static java.util.Objects.requireNonNull;

import java.io.Closeable;
import java.io.EOFException;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Numbered files that hold large values back to back, and nothing else. RocksDB would write such a value twice, and compute its
 * checksum in software each time. A file is only ever appended to, by the process that made it.
 *
 * <p>Thread-safe. It uses no channel, which an interrupt would close.
 */
final class PayloadFiles implements Closeable {
    /** A file is freed or rewritten as a whole. */
    private static final int FILE_BYTES = 32 << 20;

    private static final String SUFFIX = ".payload";
    private static final Pattern NAME = Pattern.compile("\\d{1,10}\\" + SUFFIX);

    private final Path dataFolder;
    private final Path folder;
    private final AtomicLong deletions = new AtomicLong();

    // Guarded by this.
    private @Nullable RandomAccessFile current;
    private int number;
    private int size;

    PayloadFiles(DataFolder data) {
        this.dataFolder = data.path();
        this.folder = data.payloads();
    }

    /** Returns once the values would survive a power cut. They follow each other in one file. */
    synchronized List<PayloadRef> append(List<byte[]> values) throws IOException {
        RandomAccessFile file = current != null && size < FILE_BYTES ? current : begin();
        List<PayloadRef> refs = new ArrayList<>(values.size());
        int start = size;
        try {
            for (byte[] value : values) {
                file.write(value);
                refs.add(new PayloadRef(number, size, value.length, checksumOf(value)));
                size += value.length;
            }
            file.getFD().sync();
        } catch (IOException | Error e) {
            current = null;
            try (file) {
                // A full disk needs the room to recover.
                file.setLength(start);
            } catch (IOException also) {
                e.addSuppressed(also);
            }
            throw e;
        }
        return refs;
    }

    private RandomAccessFile begin() throws IOException {
        close();
        Disk.createPrivateFolder(folder);
        // The number of a file that this process has deleted is not used again: its index may be yet to go.
        number = 1 + numbers().stream().reduce(number, Math::max);
        Path path = Files.createFile(pathOf(number));
        Disk.sync(folder);
        size = 0;
        current = new RandomAccessFile(path.toFile(), "rw");
        return current;
    }

    /** Has no more appended to a file. */
    synchronized void finish(int file) throws IOException {
        if (file == number) {
            close();
        }
    }

    /** Returns the numbers of the files, in order. */
    List<Integer> numbers() throws IOException {
        if (!Files.isDirectory(folder)) {
            return List.of();
        }
        try (var files = Files.list(folder)) {
            return files.map(file -> requireNonNull(file.getFileName()).toString())
                    .filter(NAME.asMatchPredicate())
                    .map(name -> Integer.parseInt(name.replace(SUFFIX, "")))
                    .sorted()
                    .toList();
        }
    }

    long sizeOf(int file) {
        return pathOf(file).toFile().length();
    }

    synchronized void delete(int file) throws IOException {
        number = Math.max(number, file);
        deletions.incrementAndGet();
        Files.deleteIfExists(pathOf(file));
        Disk.sync(folder);
    }

    /** A read that fails while this grows may have lost a race with the moving of its values, and has to start again. */
    long deletions() {
        return deletions.get();
    }

    private Path pathOf(int file) {
        return folder.resolve(file + SUFFIX);
    }

    private static int checksumOf(byte[] value) {
        CRC32C checksum = new CRC32C();
        checksum.update(value);
        return (int) checksum.getValue();
    }

    Reader reader() {
        return new Reader();
    }

    @Override
    public synchronized void close() throws IOException {
        try (var _ = current) {
            current = null;
        }
    }

    /** Reads values for one thread, and keeps the last file open meanwhile. */
    final class Reader implements Closeable {
        private @Nullable RandomAccessFile file;
        private int opened;

        /** Returns the value that what RocksDB holds stands for. */
        byte[] resolve(byte[] stored) throws IOException {
            PayloadRef ref = PayloadRef.of(stored);
            return ref == null ? stored : read(ref);
        }

        byte[] read(PayloadRef ref) throws IOException {
            byte[] value = new byte[ref.length()];
            try {
                RandomAccessFile from = open(ref.file());
                from.seek(ref.offset());
                from.readFully(value);
            } catch (EOFException e) {
                throw damaged(ref, "is cut short", e);
            } catch (FileNotFoundException e) {
                if (Files.exists(pathOf(ref.file()))) {
                    throw e;
                }
                throw damaged(ref, "is missing", e);
            }
            if (checksumOf(value) != ref.checksum()) {
                throw damaged(ref, "fails its checksum at byte " + ref.offset(), null);
            }
            return value;
        }

        private RandomAccessFile open(int wanted) throws IOException {
            if (file == null || opened != wanted) {
                close();
                file = new RandomAccessFile(pathOf(wanted).toFile(), "r");
                opened = wanted;
            }
            return file;
        }

        private StoreDamagedException damaged(PayloadRef ref, String how, @Nullable Exception cause) {
            return Failures.damaged(dataFolder, dataFolder.relativize(pathOf(ref.file())) + " " + how, cause);
        }

        @Override
        public void close() throws IOException {
            try (var _ = file) {
                file = null;
            }
        }
    }
}
