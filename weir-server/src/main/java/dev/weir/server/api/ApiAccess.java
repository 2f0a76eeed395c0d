package dev.weir.server.api;

import dev.weir.server.access.Denials;
import dev.weir.server.access.Hosts;
import dev.weir.server.routes.RequestException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import io.vertx.core.net.SocketAddress;
import java.util.List;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Tells from a request's bearer token who sent it to the API port. Thread-safe. */
public final class ApiAccess {
    /** Golem publishes it, and its clients send it to a local server. */
    private static final String DEVELOPMENT_TOKEN = "5c832d93-ff85-4a8f-9803-513950fdfdb1";

    private static final String SCHEME = "Bearer ";
    private static final Pattern TOKEN = Pattern.compile("[!-~]{1,512}");
    private static final List<String> PROXY_HEADERS = List.of("Forwarded", "X-Forwarded-For", "X-Real-IP", "Via");

    private final Credential admin;
    private final ClientTokens clients;
    private final @Nullable Credential development;
    private final @Nullable Credential console;

    /** {@code consoleCode} has the admin's rights, but only in requests from this machine. */
    public ApiAccess(
            String adminToken, ClientTokens clients, boolean acceptsDevelopmentToken, @Nullable String consoleCode) {
        String problem = problemWith(adminToken);
        if (problem != null) {
            throw new IllegalArgumentException("The admin token " + problem + ".");
        }
        this.admin = new Credential(adminToken, ApiCaller.ADMIN);
        this.clients = clients;
        this.console = consoleCode == null ? null : new Credential(consoleCode, ApiCaller.ADMIN);
        this.development = acceptsDevelopmentToken ? new Credential(DEVELOPMENT_TOKEN, ApiCaller.DEVELOPMENT) : null;
    }

    /** Returns why a text cannot be a secret token, as the rest of a sentence that does not repeat it, or null. */
    public static @Nullable String problemWith(String token) {
        if (!TOKEN.matcher(token).matches()) {
            return "must be 1 to 512 ASCII characters without spaces. Make one with 'openssl rand -hex 32'";
        }
        return token.equals(DEVELOPMENT_TOKEN)
                ? "is Golem's development token, which everybody knows. Make one with 'openssl rand -hex 32'"
                : null;
    }

    /** Returns the answer to a request that {@link #authenticate} found no caller for. */
    public static RequestException unauthorized() {
        return Denials.unauthorized(
                "Send a valid token as 'Authorization: Bearer TOKEN'. A server that is given no admin token"
                        + " writes its own to a file named local-server.json.");
    }

    /** The same, for a request that may come from a client which knows only the published token. */
    public static RequestException unauthorized(HttpServerRequest request) {
        return DEVELOPMENT_TOKEN.equals(tokenOf(request))
                ? Denials.unauthorized(
                        "Golem's published token is accepted only by 'weir dev --dev-token', straight from"
                                + " its own machine. Generate the client again, or send the token in local-server.json.")
                : unauthorized();
    }

    /** Returns null for no token or a wrong one. Never blocks. */
    public @Nullable ApiCaller authenticate(HttpServerRequest request) {
        return follow(request).get();
    }

    /** Returns what tells, now and later, whom the request's token stands for. One thread at a time may ask it. */
    public Supplier<@Nullable ApiCaller> follow(HttpServerRequest request) {
        String token = tokenOf(request);
        if (token == null) {
            return () -> null;
        }
        byte[] shown = Credential.digestOf(token);
        return new Standing(shown, fixedCaller(shown, request));
    }

    /** Looks through the client tokens again only once they have changed. */
    private final class Standing implements Supplier<@Nullable ApiCaller> {
        private final byte[] shown;
        private final @Nullable ApiCaller otherwise;
        private List<Credential> seen = List.of();
        private @Nullable ApiCaller caller;

        Standing(byte[] shown, @Nullable ApiCaller otherwise) {
            this.shown = shown;
            this.otherwise = otherwise;
            this.caller = otherwise;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        public @Nullable ApiCaller get() {
            List<Credential> current = clients.current();
            if (current != seen) {
                seen = current;
                // Clients come first, so that the admin token, once listed for a service, has only its rights.
                caller = current.stream()
                        .filter(client -> client.matches(shown))
                        .findFirst()
                        .map(Credential::caller)
                        .orElse(otherwise);
            }
            return caller;
        }
    }

    private static @Nullable String tokenOf(HttpServerRequest request) {
        List<String> headers = request.headers().getAll(HttpHeaders.AUTHORIZATION);
        return headers.size() == 1 && headers.getFirst().regionMatches(true, 0, SCHEME, 0, SCHEME.length())
                ? headers.getFirst().substring(SCHEME.length()).strip()
                : null;
    }

    private @Nullable ApiCaller fixedCaller(byte[] shown, HttpServerRequest request) {
        if (admin.matches(shown)) {
            return admin.caller();
        }
        if (console != null && console.matches(shown) && isLocal(request)) {
            return console.caller();
        }
        return development != null && development.matches(shown) && isLocal(request) ? development.caller() : null;
    }

    /** A proxy connects from loopback too, and so does a page whose own host name was pointed there. */
    private static boolean isLocal(HttpServerRequest request) {
        HostAndPort named = request.authority();
        SocketAddress remote = request.remoteAddress();
        return named != null
                && remote != null
                && Hosts.isLoopback(named.host())
                && Hosts.isLoopback(String.valueOf(remote.hostAddress()))
                && PROXY_HEADERS.stream().noneMatch(request.headers()::contains);
    }
}
