package dev.weir.store;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.Closeable;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.rocksdb.RocksDBException;

/** A locked data folder of this build's format or an earlier one, and the files in it. */
final class DataFolder implements Closeable {
    private static final String FORMAT = "weir.format";
    private static final String DATABASE = "rocksdb";

    /** Written first and renamed to {@link #FORMAT} last, so without that file it marks an unfinished creation. */
    private static final String FORMAT_DRAFT = "weir.format.new";

    private static final String RESTORING = "weir.restoring";
    private static final String FORMAT_PREFIX = "Weir data format ";
    private static final Pattern FORMAT_LINE = Pattern.compile(FORMAT_PREFIX + "([1-9]\\d{0,8})");
    private static final Set<String> ALLOWED_WHEN_EMPTY = Set.of(FolderLock.FILE, "lost+found");
    private static final int MIB = 1 << 20;

    /** Room beyond what reopening takes, so that the commits that follow do not fail at once. */
    private static final long SPARE_BYTES = 4L * MIB;

    private final Path path;
    private final FolderLock lock;
    private int version = Store.FORMAT_VERSION;

    private DataFolder(Path path, FolderLock lock) {
        this.path = path;
        this.lock = lock;
    }

    /** Locks the folder at an absolute path, first creating what is missing of a new one. */
    static DataFolder open(Path path) throws IOException, RocksDBException {
        if (Files.exists(path) && !Files.isDirectory(path)) {
            throw new StoreException("The data folder " + path + " is a file. Name a new or empty folder.");
        }
        Disk.createPrivateFolder(path);
        // Locking may create a file, so a folder without one must pass before it is locked.
        if (!Files.exists(path.resolve(FolderLock.FILE))) {
            requireUsable(path);
        }
        var folder = new DataFolder(path, FolderLock.acquire(path));
        try {
            requireUsable(path);
            NativeLibrary.load();
            if (exists(path)) {
                folder.version = readVersion(path);
                // The last process may have died between raising the version and syncing that.
                Disk.sync(path);
            } else {
                folder.create();
            }
            return folder;
        } catch (IOException | RocksDBException | RuntimeException e) {
            folder.close();
            throw e;
        }
    }

    static boolean exists(Path path) {
        return Files.exists(path.resolve(FORMAT));
    }

    Path path() {
        return path;
    }

    Path database() {
        return path.resolve(DATABASE);
    }

    Path payloads() {
        return path.resolve("payloads");
    }

    Path commitMark() {
        return path.resolve("acknowledged");
    }

    /** Comes before every commit, so that an earlier Weir refuses the folder from the first record that it might misread. */
    synchronized void raiseVersion() throws IOException {
        if (version < Store.FORMAT_VERSION) {
            draftFormat();
            publishFormat();
            version = Store.FORMAT_VERSION;
        }
    }

    void markRestoring(boolean unfinished) throws IOException {
        if (unfinished) {
            Disk.writeSynced(path.resolve(RESTORING), new byte[0]);
        } else {
            Files.delete(path.resolve(RESTORING));
        }
        Disk.sync(path);
    }

    /** Makes a commit durable that was written but not yet synced when its process died, before anyone reads it. */
    void syncLogs() throws IOException {
        for (var log : logs()) {
            Disk.sync(log);
        }
    }

    /** Fails, cheaply, unless the disk takes writes and has room to move the logs into tables and then go on. */
    void requireRoom() throws IOException {
        long needed = SPARE_BYTES;
        for (var log : logs()) {
            needed += log.toFile().length(); // Zero for a log that RocksDB has just deleted.
        }
        var probe = path.resolve("probe");
        Files.deleteIfExists(probe);
        long missing = needed - path.toFile().getUsableSpace();
        if (missing > 0) {
            throw Failures.diskFull(path, "Free at least " + Math.ceilDiv(missing, MIB) + " MiB", null);
        }
        // Free space says nothing of quotas, inodes or a disk that has turned read-only.
        try {
            Disk.writeSynced(probe, new byte[64 * 1024]);
        } finally {
            Files.deleteIfExists(probe);
        }
    }

    /** Logs are kept to be written over. Once all is in tables they hold nothing but old copies, of deleted data too. */
    void deleteLogs() throws IOException {
        for (var log : logs()) {
            Files.delete(log);
        }
    }

    @Override
    public void close() throws IOException {
        lock.close();
    }

    private void create() throws IOException, RocksDBException {
        draftFormat();
        Disk.createPrivateFolder(database());
        Database.create(database());
        CommitMark.create(commitMark(), 0).close();
        publishFormat();
    }

    private void draftFormat() throws IOException {
        Disk.writeSynced(
                path.resolve(FORMAT_DRAFT), (FORMAT_PREFIX + Store.FORMAT_VERSION + "\n").getBytes(ISO_8859_1));
        Disk.sync(path);
    }

    private void publishFormat() throws IOException {
        Files.move(path.resolve(FORMAT_DRAFT), path.resolve(FORMAT), StandardCopyOption.ATOMIC_MOVE);
        Disk.sync(path);
    }

    private List<Path> logs() throws IOException {
        if (!Files.isDirectory(database())) {
            throw Failures.damaged(path, "its subfolder " + DATABASE + " is missing", null);
        }
        try (var files = Files.list(database())) {
            return files.filter(file -> file.toString().endsWith(".log")).toList();
        }
    }

    private static void requireUsable(Path path) throws IOException {
        List<String> names;
        try (var files = Files.list(path)) {
            names = files.map(file -> file.getFileName().toString()).toList();
        }
        if (names.contains(RESTORING)) {
            throw new StoreException("A restore into " + path
                    + " has not finished. If it was cut off, delete the folder and restore again.");
        }
        if (names.contains(FORMAT)) {
            var _ = readVersion(path);
        } else if (!names.contains(FORMAT_DRAFT) && !ALLOWED_WHEN_EMPTY.containsAll(names)) {
            if (names.contains(FolderLock.FILE) && names.contains(DATABASE)) {
                throw Failures.damaged(path, "its file " + FORMAT + " is missing", null);
            }
            throw new StoreException(
                    "The folder " + path + " is not empty and is not a Weir data folder. Name a new or empty folder.");
        }
    }

    /** Refuses a version that this build cannot read. */
    private static int readVersion(Path path) throws IOException {
        var line = FORMAT_LINE.matcher(Files.readString(path.resolve(FORMAT), ISO_8859_1));
        if (!line.lookingAt()) {
            throw Failures.damaged(path, "its file " + FORMAT + " names no format version", null);
        }
        int version = Integer.parseInt(line.group(1));
        if (version > Store.FORMAT_VERSION) {
            throw new StoreException("The data folder " + path + " has format version " + version
                    + ", and this Weir reads up to version " + Store.FORMAT_VERSION
                    + ". Upgrade Weir, or use another data folder.");
        }
        return version;
    }
}
