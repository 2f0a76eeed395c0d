package dev.weir.server.vault;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HexFormat;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The file of store keys that a user has with no set-up. */
final class KeyFile {
    /** What a container's own files lie on. */
    private static final Set<String> SHORT_LIVED = Set.of("overlay", "fuse.fuse-overlayfs", "tmpfs");

    private KeyFile() {}

    static Path ofUser(Map<String, String> variables) {
        String state = variables.getOrDefault("XDG_STATE_HOME", "");
        String home = variables.getOrDefault("HOME", "");
        Path folder = state.isEmpty()
                ? Path.of(home.isEmpty() ? System.getProperty("user.home") : home, ".local/state")
                : Path.of(state);
        return folder.resolve("weir/store-key");
    }

    /** Makes the file with a new key, unless it is there. It appears whole, and of several processes the first wins. */
    static void create(Path file) throws IOException {
        // The JVM takes "?" for the home of a user that has none.
        if (file.startsWith("?")) {
            throw new IOException("this user has no home folder");
        }
        Path folder = Files.createDirectories(requireNonNull(file.getParent()));
        // A temporary file is its owner's alone from the start.
        Path draft = Files.createTempFile(folder, "store-key", ".tmp");
        try {
            Files.writeString(draft, HexFormat.of().formatHex(StoreKey.randomBytes()) + "\n", StandardOpenOption.SYNC);
            try {
                Files.createLink(file, draft);
            } catch (FileSystemException | UnsupportedOperationException _) {
                // Not every file system has links. This too refuses to replace a file.
                Files.move(draft, file);
            }
        } catch (FileAlreadyExistsException _) {
            // Another process was quicker, and its key counts.
        } finally {
            Files.deleteIfExists(draft);
        }
        // What the key seals will survive a power cut, so the key and its new folders have to.
        for (Path each = folder.toAbsolutePath(); each != null && Files.isWritable(each); each = each.getParent()) {
            try (FileChannel entries = FileChannel.open(each)) {
                entries.force(true);
            }
        }
    }

    /** Tells whether the file goes with a container or a reboot that the data, in a folder or else a database, outlasts. */
    static boolean isOutlastedBy(Path file, @Nullable Path dataFolder) {
        try {
            return isShortLived(file) && (dataFolder == null || !isShortLived(dataFolder));
        } catch (IOException _) {
            return false;
        }
    }

    private static boolean isShortLived(Path path) throws IOException {
        return SHORT_LIVED.contains(Files.getFileStore(path).type());
    }
}
