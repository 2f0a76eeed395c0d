package dev.weir.cli.compiler;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.util.Objects.requireNonNull;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.JarURLConnection;
import java.net.URI;
import java.net.URL;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.jar.Attributes;
import java.util.jar.JarFile;
import java.util.jar.Manifest;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/**
 * An application's {@code weir-lib} folder: the API and the test kit of the running Weir, as jars that its POM names by
 * path. No repository takes part, so no mirror can hide them and no cached snapshot can stand in for them.
 *
 * <p>Such a dependency has no POM, so each of the two jars names what it needs in its manifest's {@code Class-Path}. The
 * same classes always give the same bytes, since the folder is kept in version control.
 */
public final class WeirLib {
    static final String FOLDER = "weir-lib";

    private static final LocalDateTime ENTRY_TIME = LocalDateTime.of(2020, 1, 1, 0, 0);

    private static final Jar API = new Jar("weir-api.jar", "dev.weir.api.AgentDefinition");
    private static final Jar TEST_KIT = new Jar("weir-testkit.jar", "dev.weir.testkit.WeirExtension");
    private static final Jar SCALA = new Jar("weir-scala.jar", "dev.weir.scaladsl.BaseAgent");
    private static final Jar JSPECIFY = new Jar("internal/jspecify.jar", "org.jspecify.annotations.NullMarked");
    private static final List<Jar> TEST_KIT_MODULES = List.of(
            new Jar("internal/weir-checker.jar", "dev.weir.checker.Checker"),
            new Jar("internal/weir-engine.jar", "dev.weir.engine.Engine"),
            new Jar("internal/weir-external.jar", "dev.weir.external.ExternalStreamsProvider"),
            new Jar("internal/weir-protocol.jar", "dev.weir.protocol.session.ClientCodec"),
            new Jar("internal/weir-schema.jar", "dev.weir.schema.PlainJson"),
            new Jar("internal/weir-state.jar", "dev.weir.state.fields.StateException"),
            new Jar("internal/weir-store.jar", "dev.weir.store.Store"));
    private static final List<Jar> TEST_KIT_LIBRARIES = List.of(
            new Jar("internal/jackson-core.jar", "com.fasterxml.jackson.core.JsonFactory"),
            new Jar("internal/jackson-dataformat-cbor.jar", "com.fasterxml.jackson.dataformat.cbor.CBORFactory"),
            new Jar("internal/slf4j-api.jar", "org.slf4j.Logger"));

    /** A jar's path in the folder, and any class of it. The class is not loaded: the test kit's would need JUnit. */
    private record Jar(String path, String anyClass) {
        String resource() {
            return anyClass.replace('.', '/') + ".class";
        }

        boolean isOnClassPath() {
            return WeirLib.class.getResource("/" + resource()) != null;
        }

        /** Returns the jar on Weir's own class path, or in Weir's own build the folder of classes. */
        Path source() throws IOException {
            String resource = resource();
            URL url = requireNonNull(WeirLib.class.getResource("/" + resource), resource);
            return Path.of(URI.create(
                    url.openConnection() instanceof JarURLConnection jar
                            ? jar.getJarFileURL().toString()
                            : url.toString().substring(0, url.toString().length() - resource.length())));
        }
    }

    private final Path folder;

    public WeirLib(Path application) {
        this.folder = application.resolve(FOLDER);
    }

    Path folder() {
        return folder;
    }

    Path api() {
        return folder.resolve(API.path());
    }

    /** An application that gets Weir's artifacts from a repository of its own has no such folder. */
    boolean isWanted() throws IOException {
        return Files.exists(folder) || isInPom(FOLDER);
    }

    /** Returns the jars that the application loads as its own libraries. Maven does not list them. */
    List<Path> libraries() throws IOException {
        return isInPom(SCALA.path()) ? List.of(folder.resolve(SCALA.path())) : List.of();
    }

    private boolean isInPom(String text) throws IOException {
        return Files.readString(folder.resolveSibling("pom.xml"), ISO_8859_1).contains(text);
    }

    /** Returns the files of the running Weir that the folder is made from. */
    static List<Path> sources() throws IOException {
        List<Path> sources = new ArrayList<>(List.of(API.source(), TEST_KIT.source(), JSPECIFY.source()));
        for (Jar jar : testKitNeeds()) {
            sources.add(jar.source());
        }
        if (SCALA.isOnClassPath()) {
            sources.add(SCALA.source());
        }
        return sources;
    }

    /** Writes the jars that are missing or differ, and returns whether there were any. */
    public boolean update() throws IOException {
        Map<Jar, byte[]> jars = new LinkedHashMap<>();
        jars.put(API, pack(API, List.of(JSPECIFY)));
        jars.put(TEST_KIT, pack(TEST_KIT, testKitNeeds()));
        jars.put(JSPECIFY, Files.readAllBytes(JSPECIFY.source()));
        for (Jar module : TEST_KIT_MODULES) {
            jars.put(module, pack(module, List.of()));
        }
        for (Jar library : TEST_KIT_LIBRARIES) {
            jars.put(library, Files.readAllBytes(library.source()));
        }
        if (isInPom(SCALA.path())) {
            jars.put(SCALA, pack(SCALA.isOnClassPath() ? SCALA.source() : ScalaJar.build(), List.of()));
        }
        boolean changed = false;
        for (Map.Entry<Jar, byte[]> jar : jars.entrySet()) {
            changed |= write(folder.resolve(jar.getKey().path()), jar.getValue());
        }
        return changed;
    }

    private static List<Jar> testKitNeeds() {
        List<Jar> needs = new ArrayList<>(TEST_KIT_MODULES);
        needs.addAll(TEST_KIT_LIBRARIES);
        return needs;
    }

    /** An IDE or a test run may have the old jar open, so it is replaced and not overwritten. */
    private static boolean write(Path file, byte[] content) throws IOException {
        if (Files.exists(file) && Arrays.equals(Files.readAllBytes(file), content)) {
            return false;
        }
        Files.createDirectories(requireNonNull(file.getParent()));
        Path draft = Files.write(file.resolveSibling(file.getFileName() + ".tmp"), content);
        Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        return true;
    }

    private static byte[] pack(Jar jar, List<Jar> needs) throws IOException {
        return pack(jar.source(), needs);
    }

    private static byte[] pack(Path source, List<Jar> needs) throws IOException {
        if (Files.isDirectory(source)) {
            return packFiles(source, needs);
        }
        try (FileSystem zip = FileSystems.newFileSystem(source)) {
            return packFiles(zip.getPath("/"), needs);
        }
    }

    private static byte[] packFiles(Path root, List<Jar> needs) throws IOException {
        Manifest manifest = new Manifest();
        manifest.getMainAttributes().put(Attributes.Name.MANIFEST_VERSION, "1.0");
        manifest.getMainAttributes().put(Attributes.Name.IMPLEMENTATION_VERSION, Versions.WEIR);
        if (!needs.isEmpty()) {
            manifest.getMainAttributes()
                    .put(
                            Attributes.Name.CLASS_PATH,
                            String.join(" ", needs.stream().map(Jar::path).toList()));
        }
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            zip.putNextEntry(entry(JarFile.MANIFEST_NAME));
            manifest.write(zip);
            for (Path file : Fingerprint.filesAt(root)) {
                String name = root.relativize(file).toString();
                if (!name.equals(JarFile.MANIFEST_NAME) && !name.startsWith("META-INF/maven/")) {
                    zip.putNextEntry(entry(name));
                    Files.copy(file, zip);
                }
            }
        }
        return bytes.toByteArray();
    }

    private static ZipEntry entry(String name) {
        ZipEntry entry = new ZipEntry(name);
        entry.setTimeLocal(ENTRY_TIME);
        return entry;
    }
}
