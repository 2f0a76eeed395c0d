package dev.weir.store;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.rocksdb.NativeLibraryLoader;
import org.rocksdb.RocksDB;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Loads RocksDB's native library and deletes the unpacked copy at once. RocksDB itself deletes it only on a clean
 * exit, so each kill would leave 17 MB in the temporary folder.
 */
final class NativeLibrary {
    private static final Logger LOG = LoggerFactory.getLogger(NativeLibrary.class);
    private static final String PREFIX = "weir-rocksdb-";
    private static final Pattern UNPACKED_BY = Pattern.compile(PREFIX + "(\\d{1,18})-.*");

    private static boolean loaded;

    private NativeLibrary() {}

    static synchronized void load() {
        if (loaded) {
            return;
        }
        var temp = Path.of(System.getProperty("java.io.tmpdir"));
        try {
            removeAbandoned(temp);
            var folder = Files.createTempDirectory(
                    temp, PREFIX + ProcessHandle.current().pid() + "-");
            try {
                NativeLibraryLoader.getInstance().loadLibrary(folder.toString());
                RocksDB.loadLibrary();
            } finally {
                remove(folder);
            }
        } catch (IOException | UnsatisfiedLinkError e) {
            throw new StoreException(
                    "Cannot load RocksDB's native library through " + temp + " (" + e + "). That folder needs 20 MB"
                            + " free and must allow execution; -Djava.io.tmpdir names another.",
                    e);
        }
        loaded = true;
    }

    /** Removes the copies of processes that were killed while they unpacked. */
    private static void removeAbandoned(Path temp) throws IOException {
        try (var folders = Files.newDirectoryStream(temp, PREFIX + "*")) {
            for (var folder : folders) {
                var name = UNPACKED_BY.matcher(folder.getFileName().toString());
                if (name.matches()
                        && Files.isDirectory(folder, LinkOption.NOFOLLOW_LINKS)
                        && !isAnotherProcess(Long.parseLong(name.group(1)))) {
                    remove(folder);
                }
            }
        }
    }

    /** In a container every run has the same process id, so our own marks an earlier run's copy. */
    private static boolean isAnotherProcess(long pid) {
        return pid != ProcessHandle.current().pid() && ProcessHandle.of(pid).isPresent();
    }

    private static void remove(Path folder) {
        try (var libraries = Files.newDirectoryStream(folder, "librocksdbjni*")) {
            for (var library : libraries) {
                Files.delete(library);
            }
            Files.delete(folder);
        } catch (IOException e) {
            LOG.debug("Left {} behind; it may be another user's", folder, e);
        }
    }
}
