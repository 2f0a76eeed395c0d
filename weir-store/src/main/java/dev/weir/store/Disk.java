package dev.weir.store;

import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;

/** File operations that survive a power cut once they return. */
final class Disk {
    private Disk() {}

    static void writeSynced(Path file, byte[] content) throws IOException {
        try (var out = new FileOutputStream(file.toFile())) {
            out.write(content);
            out.getFD().sync();
        }
    }

    static void sync(Path fileOrFolder) throws IOException {
        try (var channel = FileChannel.open(fileOrFolder)) {
            channel.force(true);
        }
    }

    /** Creates the folder and any missing parents for the owner alone. One that exists keeps its permissions. */
    static void createPrivateFolder(Path folder) throws IOException {
        var parent = folder.getParent();
        if (parent != null && !Files.isDirectory(folder)) {
            createPrivateFolder(parent);
            Files.createDirectories(
                    folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
            sync(parent);
        }
    }
}
