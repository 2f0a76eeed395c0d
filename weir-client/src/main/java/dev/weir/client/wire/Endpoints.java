package dev.weir.client.wire;

import java.net.URI;
import java.net.URISyntaxException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The servers that a client can name without a URL. */
public final class Endpoints {
    private static final String LOCAL_URL = "WEIR_LOCAL_URL";
    private static final String CLOUD_URL = "WEIR_CLOUD_URL";

    private Endpoints() {}

    public static Endpoint local() {
        return local(System.getenv());
    }

    public static Endpoint local(Map<String, String> variables) {
        String url = variables.getOrDefault(LOCAL_URL, "");
        URI server = Endpoint.requireServer(parse(LOCAL_URL, url.isBlank() ? "http://localhost:9881" : url));
        String name = TokenFiles.nameOf(server)
                .orElseThrow(() -> new IllegalStateException(
                        LOCAL_URL + " must be on loopback. For any other server, name a custom one with its token"));
        Path folder = TokenFiles.folder(variables)
                .orElseThrow(() -> new IllegalStateException(
                        "Set HOME or XDG_STATE_HOME, under which a local server leaves its token"));
        return new Endpoint(server, new Endpoint.InFile(folder.resolve(name)));
    }

    /** Returns the server at a URL, if it is on loopback and has left its token. */
    public static Optional<Endpoint> running(URI url, Map<String, String> variables) {
        return TokenFiles.folder(variables)
                .flatMap(folder -> TokenFiles.nameOf(url).map(folder::resolve))
                .filter(Files::exists)
                .map(file -> new Endpoint(url, new Endpoint.InFile(file)));
    }

    public static Endpoint cloud(String token) {
        return cloud(System.getenv(CLOUD_URL), token);
    }

    public static Endpoint cloud(@Nullable String url, String token) {
        if (url == null || url.isBlank()) {
            throw new IllegalStateException("Set " + CLOUD_URL + " to the URL of the server's API port");
        }
        return new Endpoint(parse(CLOUD_URL, url), token);
    }

    private static URI parse(String variable, String url) {
        try {
            return new URI(url.strip());
        } catch (URISyntaxException e) {
            throw new IllegalStateException(variable + " is not a URL: " + e.getReason());
        }
    }
}
