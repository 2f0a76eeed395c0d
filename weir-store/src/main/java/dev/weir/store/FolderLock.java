package dev.weir.store;

import java.io.Closeable;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashSet;
import java.util.Set;

/** Keeps a data folder to one store. The operating system releases the lock when the process ends, however it ends. */
final class FolderLock implements Closeable {
    static final String FILE = "weir.lock";

    /** Closing any descriptor of a file drops the process's lock on it, so a second attempt must not even open it. */
    private static final Set<Path> HELD = new HashSet<>();

    private final Path realFolder;
    private final FileChannel channel;

    private FolderLock(Path realFolder, FileChannel channel) {
        this.realFolder = realFolder;
        this.channel = channel;
    }

    static FolderLock acquire(Path folder) throws IOException {
        var realFolder = folder.toRealPath();
        synchronized (HELD) {
            if (HELD.contains(realFolder)) {
                throw new StoreException("The data folder " + folder
                        + " is already in use by this process. Close that store, or use another data folder.");
            }
            var channel = FileChannel.open(folder.resolve(FILE), StandardOpenOption.CREATE, StandardOpenOption.WRITE);
            try {
                if (channel.tryLock() == null) {
                    throw new StoreException("The data folder " + folder + " is already in use by another Weir"
                            + " process. Stop that process, or use another data folder.");
                }
            } catch (IOException | RuntimeException e) {
                channel.close();
                throw e;
            }
            HELD.add(realFolder);
            return new FolderLock(realFolder, channel);
        }
    }

    @Override
    public void close() throws IOException {
        synchronized (HELD) {
            HELD.remove(realFolder);
            channel.close();
        }
    }
}
