package dev.weir.store;

import java.io.Closeable;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Arrays;
import java.util.zip.CRC32C;

/**
 * The number of the last acknowledged commit, in a file of its own. A log that was cut short looks just like one whose
 * last write was torn; this number tells them apart.
 *
 * <p>It is written after each commit is synced but is not itself synced each time, so it is exact after a kill and a
 * lower bound after a power cut. It fits one sector, so it is never torn.
 */
final class CommitMark implements Closeable {
    private static final int BYTES = Long.BYTES + Integer.BYTES;

    /** Not a channel, which an interrupt of the committing thread would close. */
    private final RandomAccessFile file;

    private CommitMark(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    /** Replaces the file, atomically and durably, and keeps it open for {@link #advance}. */
    static CommitMark create(Path path, long commit) throws IOException {
        var draft = path.resolveSibling(path.getFileName() + ".new");
        Disk.writeSynced(draft, encode(commit));
        Files.move(draft, path, StandardCopyOption.ATOMIC_MOVE);
        Disk.sync(path.resolveSibling("."));
        return new CommitMark(path);
    }

    static long read(Path path) throws IOException {
        var bytes = Files.readAllBytes(path);
        if (bytes.length == BYTES) {
            long commit = ByteBuffer.wrap(bytes).getLong();
            if (Arrays.equals(bytes, encode(commit))) {
                return commit;
            }
        }
        throw new StoreDamagedException("The file " + path + " is damaged, so lost commits would go unnoticed."
                + " Restore the data folder from a backup, or delete this file to go on with the commits that remain.");
    }

    void advance(long commit) throws IOException {
        file.seek(0);
        file.write(encode(commit));
    }

    @Override
    public void close() throws IOException {
        try (file) {
            file.getFD().sync();
        }
    }

    private static byte[] encode(long commit) {
        var bytes = ByteBuffer.allocate(BYTES).putLong(commit);
        var checksum = new CRC32C();
        checksum.update(bytes.array(), 0, Long.BYTES);
        return bytes.putInt((int) checksum.getValue()).array();
    }
}
