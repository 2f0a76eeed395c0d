package dev.weir.server.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.node.MetadataStore;
import dev.weir.store.Store;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.stream.Stream;

/**
 * The pieces of uploaded files. They wait in a folder until a deploy puts them in the store, so a deploy that is only
 * planned or checked stores nothing. The folder also holds the files that class loaders read. Every method blocks.
 */
final class Parts {

    private final Store store;
    private final Path folder;

    /** Empties the folder, which holds nothing that the store lacks and that anyone still needs. */
    Parts(Store store, Path folder) throws IOException {
        this.store = store;
        this.folder = Files.createDirectories(folder);
        try (Stream<Path> leftovers = Files.list(folder)) {
            for (Path file : leftovers.toList()) {
                Files.delete(file);
            }
        }
    }

    private static String nameOf(String digest) {
        return "part/" + digest;
    }

    boolean has(String digest) {
        Bundle.requireDigest(digest);
        return Files.exists(folder.resolve(digest)) || MetadataStore.get(store, nameOf(digest)) != null;
    }

    void receive(byte[] part) throws IOException {
        Files.move(
                Files.write(Files.createTempFile(folder, "part", ""), part),
                folder.resolve(Bundle.digestOf(part)),
                StandardCopyOption.ATOMIC_MOVE);
    }

    /** Makes the parts durable. */
    void keep(List<String> digests, MetadataStore metadata) throws IOException {
        for (String digest : digests) {
            Path waiting = folder.resolve(digest);
            if (Files.exists(waiting)) {
                metadata.put(nameOf(digest), Files.readAllBytes(waiting)).join();
                Files.delete(waiting);
            }
        }
    }

    /** Returns a file that has the archive's bytes, and never changes. */
    synchronized Path fileOf(Bundle.Archive archive) throws IOException {
        Path file =
                folder.resolve(Bundle.digestOf(String.join("", archive.parts()).getBytes(UTF_8)) + ".jar");
        if (!Files.exists(file)) {
            Path draft = Files.createTempFile(folder, "archive", "");
            try (OutputStream out = Files.newOutputStream(draft)) {
                for (String digest : archive.parts()) {
                    out.write(read(digest, archive));
                }
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        }
        return file;
    }

    private byte[] read(String digest, Bundle.Archive archive) throws IOException {
        try {
            return Files.readAllBytes(folder.resolve(digest));
        } catch (NoSuchFileException _) {
            byte[] stored = MetadataStore.get(store, nameOf(digest));
            if (stored == null) {
                throw new IllegalArgumentException("A part of " + archive.name()
                        + " was not uploaded, or the server has restarted since. Deploy again.");
            }
            return stored;
        }
    }
}
