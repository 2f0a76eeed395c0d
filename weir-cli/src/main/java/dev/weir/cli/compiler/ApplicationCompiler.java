package dev.weir.cli.compiler;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.PrintWriter;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Turns an application's {@code src/main} into a class loader, compiling only when something changed. */
public final class ApplicationCompiler {
    private final Path sourceFolder;
    private final Path resourceFolder;
    private final ClassCache cache;
    private final PrintWriter messages;

    /** Progress and the compiler's diagnostics go to {@code messages}. */
    public ApplicationCompiler(Path applicationFolder, Path tempFolder, PrintWriter messages) {
        this.sourceFolder = applicationFolder.resolve("src/main/java");
        this.resourceFolder = applicationFolder.resolve("src/main/resources");
        this.cache = new ClassCache(tempFolder.resolve("classes.zip"));
        this.messages = messages;
    }

    /**
     * Returns the application's classes and resources.
     *
     * @throws CompilationException if there are no sources, or they do not compile
     */
    public ApplicationClassLoader load() throws IOException {
        List<Path> sources = findSources();
        String fingerprint = fingerprint(sources);
        Optional<Map<String, byte[]>> cached = cache.read(fingerprint);
        return new ApplicationClassLoader(
                cached.isPresent() ? cached.get() : compile(sources, fingerprint), resourceFolder);
    }

    private Map<String, byte[]> compile(List<Path> sources, String fingerprint) throws IOException {
        messages.println("Compiling " + sourceFolder);
        Map<String, byte[]> classFiles = Javac.compile(sources, messages)
                .orElseThrow(() -> new CompilationException("The application does not compile. Fix the errors above."));
        // A file that was saved meanwhile would leave classes under the fingerprint of other sources.
        if (fingerprint.equals(fingerprint(sources))) {
            try {
                cache.write(fingerprint, classFiles);
            } catch (IOException e) {
                messages.println("warning: Cannot write " + cache.file() + ", so the next start compiles again: " + e);
            }
        }
        return classFiles;
    }

    private List<Path> findSources() throws IOException {
        // An application runs on the class path, where a module descriptor means nothing.
        List<Path> sources = filesAt(sourceFolder).stream()
                .filter(file -> file.toString().endsWith(".java") && !file.endsWith("module-info.java"))
                .toList();
        if (sources.isEmpty()) {
            throw new CompilationException("There are no Java sources in " + sourceFolder + ". Put the agents there.");
        }
        return sources;
    }

    /** Covers contents, not times, so that a checkout or a copy of the folder is judged rightly. */
    private String fingerprint(List<Path> sources) throws IOException {
        MessageDigest digest = sha256();
        digest.update((Runtime.version() + " " + Javac.OPTIONS).getBytes(UTF_8));
        for (Path library : Javac.LIBRARIES) {
            update(digest, library, filesAt(library));
        }
        update(digest, sourceFolder, sources);
        return HexFormat.of().formatHex(digest.digest());
    }

    private static void update(MessageDigest digest, Path base, List<Path> files) throws IOException {
        for (Path file : files) {
            byte[] content = Files.readAllBytes(file);
            digest.update((base.relativize(file) + "\0" + content.length + "\0").getBytes(UTF_8));
            digest.update(content);
        }
    }

    /** Returns the file itself, or all files below the folder, in a stable order. */
    private static List<Path> filesAt(Path path) throws IOException {
        if (!Files.exists(path)) {
            return List.of();
        }
        try (Stream<Path> all = Files.walk(path, FileVisitOption.FOLLOW_LINKS)) {
            return all.filter(Files::isRegularFile).sorted().toList();
        }
    }

    private static MessageDigest sha256() {
        try {
            return MessageDigest.getInstance("SHA-256");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }
}
