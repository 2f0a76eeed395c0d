package dev.weir.cli.deploy;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.weir.cli.agent.Patience;
import dev.weir.cli.compiler.ApplicationClassLoader;
import dev.weir.cli.manifest.Manifest;
import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Rest;
import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.server.Application;
import dev.weir.server.SecretRules;
import dev.weir.server.deploy.Bundle;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.LocalDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A built application as a bundle, with the parts of its files. The same build always gives the same parts. */
public final class Upload {

    private static final LocalDateTime NO_TIME = LocalDateTime.of(2000, 1, 1, 0, 0);

    private final Map<String, byte[]> parts = new HashMap<>();
    private final SortedMap<String, String> secrets = new TreeMap<>();
    private final Bundle bundle;

    public Upload(Manifest manifest, Application application, ApplicationClassLoader code) throws IOException {
        SortedMap<String, String> config = new TreeMap<>();
        for (AgentType type : application.types()) {
            AgentConfig values = type.config();
            if (values != null) {
                config.put(type.schema().name(), new String(values.recorded(), UTF_8));
                secrets.putAll(values.secrets());
            }
        }
        List<Bundle.Archive> classPath = new ArrayList<>();
        for (Path entry : code.classPath()) {
            if (Files.isDirectory(entry)) {
                classPath.add(add("set of resources", zip(resourcesIn(entry))));
            } else if (Files.exists(entry)) {
                classPath.add(add(entry.getFileName().toString(), Files.readAllBytes(entry)));
            }
        }
        bundle = new Bundle(
                manifest.app(),
                manifest.environment(),
                add("classes", zip(code.classFiles())),
                classPath,
                new TreeMap<>(manifest.domains()),
                config,
                new TreeSet<>(secrets.keySet()));
    }

    /** A build's folder has the classes too, which travel apart. */
    private Map<String, byte[]> resourcesIn(Path folder) throws IOException {
        Map<String, byte[]> files = new HashMap<>();
        try (Stream<Path> paths = Files.walk(folder, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : paths.filter(path ->
                            Files.isRegularFile(path) && !path.toString().endsWith(".class"))
                    .toList()) {
                String name = folder.relativize(file).toString();
                byte[] bytes = Files.readAllBytes(file);
                Optional<String> secret = SecretRules.secretIn(bytes, secrets);
                if (secret.isPresent()) {
                    throw new IOException("The resource " + name + " holds the value of the secret '" + secret.get()
                            + "', and resources are stored in clear. Take it out, and read the Secret instead.");
                }
                files.put(name, bytes);
            }
        }
        return files;
    }

    private static byte[] zip(Map<String, byte[]> files) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ZipOutputStream zip = new ZipOutputStream(bytes)) {
            for (Map.Entry<String, byte[]> file : new TreeMap<>(files).entrySet()) {
                ZipEntry entry = new ZipEntry(file.getKey());
                entry.setTimeLocal(NO_TIME);
                zip.putNextEntry(entry);
                zip.write(file.getValue());
            }
        }
        return bytes.toByteArray();
    }

    private Bundle.Archive add(String name, byte[] file) {
        List<String> digests = new ArrayList<>();
        for (int from = 0; from < file.length; from += Bundle.PART_BYTES) {
            byte[] part = Arrays.copyOfRange(file, from, Math.min(file.length, from + Bundle.PART_BYTES));
            digests.add(Bundle.digestOf(part));
            parts.put(digests.getLast(), part);
        }
        return new Bundle.Archive(name, digests);
    }

    /** Sends the parts that the server lacks, and returns the order that deploys them. */
    public JsonObject send(Endpoint server) throws IOException {
        JsonArray missing = Switch.post(server, "/missing-parts", JsonObject.of("parts", bundle.parts()))
                .getJsonArray("parts");
        for (Object digest : missing) {
            Patience.with(() -> Rest.post(server, Switch.PATH + "/parts", requireNonNull(parts.get((String) digest))));
        }
        return JsonObject.of("bundle", bundle.toJson(), "secrets", Bundle.objectOf(secrets));
    }
}
