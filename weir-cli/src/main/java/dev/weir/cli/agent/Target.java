package dev.weir.cli.agent;

import dev.weir.cli.manifest.EnvironmentServer;
import dev.weir.cli.manifest.Manifest;
import dev.weir.client.wire.Endpoint;
import dev.weir.client.wire.Endpoints;
import dev.weir.client.wire.TokenFiles;
import dev.weir.schema.Spelling;
import java.io.IOException;
import java.net.InetAddress;
import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The server to call, and what is known of the application and the environment there. A stored token goes only to the
 * server that it was stored for.
 */
public record Target(
        Endpoint endpoint,
        @Nullable String application,
        @Nullable String environment) {
    private static final String LOCAL_URL = "http://localhost:9881";

    /** A server's URL as it was written, with what to blame if it is none. */
    private record Address(String url, String source) {
        URI uri() {
            try {
                return Endpoint.requireServer(new URI(url.strip().replaceFirst("/+$", "")));
            } catch (URISyntaxException | IllegalArgumentException e) {
                // It is not quoted, since it may hold a password.
                throw new InvokeException(source + " is not a server's URL. Write one like " + LOCAL_URL
                        + ": http or https, a host, and no user or query.");
            }
        }
    }

    private record LocalServer(Address address, String token) {}

    /**
     * @param application the one in the agent's name, if any
     * @param environment the one in the agent's name or an option, if any
     * @param chosen the server that an option asks for in place of the manifest's, if any
     */
    public static Target find(
            Path folder,
            @Nullable String application,
            @Nullable String environment,
            @Nullable EnvironmentServer chosen,
            Map<String, String> variables) {
        // What the manifest's warnings are about has no bearing on a call.
        Optional<Manifest> manifest = Manifest.find(folder, _ -> {});
        String app =
                application != null ? application : manifest.map(Manifest::app).orElse(null);
        Manifest own = manifest.filter(found -> found.app().equals(app)).orElse(null);
        String env = environment != null || own == null ? environment : defaultEnvironment(own, chosen);
        Optional<Address> override = variable(variables, "WEIR_URL").map(url -> new Address(url, "WEIR_URL"));
        EnvironmentServer server =
                chosen != null || own == null ? chosen : own.servers().get(env);
        if (server == null && own != null && override.isEmpty()) {
            throw new InvokeException(own.file() + " has no environment '" + env + "'. "
                    + Spelling.advise(String.valueOf(env), own.servers().keySet()));
        }
        URI url = override.orElseGet(() -> addressOf(server, folder, variables)).uri();
        Optional<String> token = variable(variables, "WEIR_TOKEN")
                .or(() -> server instanceof EnvironmentServer.Custom custom
                                && addressOf(custom, folder, variables).uri().equals(url)
                        ? custom.token(variables)
                        : Optional.empty());
        try {
            return new Target(
                    token.map(given -> new Endpoint(url, given)).orElseGet(() -> local(folder, url, variables)),
                    app,
                    env);
        } catch (IllegalArgumentException e) {
            throw new InvokeException(e.getMessage() + ". Check WEIR_TOKEN, or the manifest's staticToken.");
        }
    }

    private static String defaultEnvironment(Manifest manifest, @Nullable EnvironmentServer chosen) {
        return chosen == null || chosen.equals(manifest.servers().get(manifest.environment()))
                ? manifest.environment()
                : manifest.servers().entrySet().stream()
                        .filter(entry -> entry.getValue().equals(chosen))
                        .map(Map.Entry::getKey)
                        .findFirst()
                        .orElse(manifest.environment());
    }

    private static Address addressOf(@Nullable EnvironmentServer server, Path folder, Map<String, String> variables) {
        return switch (server) {
            case EnvironmentServer.Custom custom -> new Address(custom.url(variables), "The manifest's server.url");
            case EnvironmentServer.Cloud _ ->
                variable(variables, "WEIR_CLOUD_URL")
                        .map(url -> new Address(url, "WEIR_CLOUD_URL"))
                        .orElseThrow(() -> new InvokeException(
                                "Weir has no hosted cloud. Set WEIR_CLOUD_URL to the server that stands for it."));
            case null, default ->
                localServers(folder, variables)
                        .findFirst()
                        .map(LocalServer::address)
                        .orElse(new Address(LOCAL_URL, "The default"));
        };
    }

    /** A running server's own file comes first, since the others may be from one that had its port before. */
    private static Endpoint local(Path folder, URI url, Map<String, String> variables) {
        if (!isLoopback(url)) {
            throw new InvokeException("There is no token for " + url
                    + ". Set WEIR_TOKEN, or the environment's server.auth.staticToken in the manifest.");
        }
        return Endpoints.running(url, variables)
                .or(() -> localServers(folder, variables)
                        .filter(local -> isLoopback(local.address().uri())
                                && local.address().uri().getPort() == url.getPort())
                        .findFirst()
                        .map(local -> new Endpoint(url, local.token())))
                .orElseThrow(() -> new InvokeException("No server of this user has left a token for " + url
                        + ". Start one with 'weir dev' or 'weir serve', or set WEIR_URL and WEIR_TOKEN."));
    }

    /** Reads what {@code weir dev} and {@code weir serve} have left, starting with the server that was started last. */
    private static Stream<LocalServer> localServers(Path folder, Map<String, String> variables) {
        return Stream.concat(Stream.of(folder.resolve("weir-temp")), TokenFiles.stateFolder(variables).stream())
                .map(place -> place.resolve("local-server.json"))
                .filter(Files::exists)
                .sorted(Comparator.comparingLong((Path file) -> file.toFile().lastModified())
                        .reversed())
                .map(Target::localServer);
    }

    private static LocalServer localServer(Path file) {
        try {
            Object json = Json.parse(Files.readAllBytes(file));
            return new LocalServer(
                    new Address(Json.member(json, "url", String.class), "The url in " + file),
                    Json.member(json, "token", String.class));
        } catch (IOException e) {
            // The parser's message may quote the token.
            throw new InvokeException(file + " cannot be read. Delete it, or start the server again.");
        }
    }

    /** Asks no name server, whose answer could differ when the connection is made. */
    static boolean isLoopback(URI url) {
        try {
            return url.getHost().equalsIgnoreCase("localhost")
                    || InetAddress.ofLiteral(url.getHost()).isLoopbackAddress();
        } catch (IllegalArgumentException notAnAddress) {
            return false;
        }
    }

    private static Optional<String> variable(Map<String, String> variables, String name) {
        return Optional.ofNullable(variables.get(name)).filter(value -> !value.isBlank());
    }
}
