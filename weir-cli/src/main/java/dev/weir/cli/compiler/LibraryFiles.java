package dev.weir.cli.compiler;

import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipFile;
import org.jspecify.annotations.Nullable;

/**
 * Reads the class files of one loader's libraries. It opens their jars itself, since the JDK shares those that it opens by URL
 * among loaders, and the first to be closed takes them from the others. Thread-safe.
 */
final class LibraryFiles implements Closeable {
    private final Map<Path, JarFile> jars = new HashMap<>();

    /** @param source the jar or the folder */
    record Found(byte[] bytes, URL source, @Nullable Manifest manifest) {}

    /** {@code url} is where the loader has found {@code path}. */
    Found read(URL url, String path) throws IOException {
        if (!(url.openConnection() instanceof JarURLConnection connection)) {
            Path file = pathOf(url);
            Path root = file.resolve("../".repeat(Path.of(path).getNameCount())).normalize();
            return new Found(Files.readAllBytes(file), root.toUri().toURL(), null);
        }
        JarFile jar = open(pathOf(connection.getJarFileURL()));
        try (InputStream in = jar.getInputStream(jar.getJarEntry(path))) {
            return new Found(in.readAllBytes(), connection.getJarFileURL(), jar.getManifest());
        }
    }

    static Path pathOf(URL url) {
        return Path.of(URI.create(url.toString()));
    }

    private synchronized JarFile open(Path file) throws IOException {
        JarFile jar = jars.get(file);
        if (jar == null) {
            jar = new JarFile(file.toFile(), false, ZipFile.OPEN_READ, JarFile.runtimeVersion());
            jars.put(file, jar);
        }
        return jar;
    }

    @Override
    public synchronized void close() throws IOException {
        for (JarFile jar : jars.values()) {
            jar.close();
        }
        jars.clear();
    }
}
