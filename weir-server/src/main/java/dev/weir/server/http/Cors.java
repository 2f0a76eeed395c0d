package dev.weir.server.http;

import dev.weir.server.access.Denials;
import dev.weir.server.routes.ArgumentBinding;
import dev.weir.server.routes.Origins;
import dev.weir.server.routes.Route;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.net.HostAndPort;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the pages of other origins may do with one route, or with plain streams. */
public final class Cors {
    /** Ends a refusal, which a page of the server's own gets if a proxy hides that it is one. */
    public static final String BEHIND_PROXY = "A proxy has to pass on the Host header, or set X-Forwarded-Host.";

    private static final String STREAM_METHODS = "GET, HEAD, PUT, POST, DELETE";
    private static final String MAX_AGE_SECONDS = "600";
    private static final Set<String> FOREIGN_SITES = Set.of("cross-site", "same-site");
    private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");

    private static final String REQUEST_HEADERS = String.join(
            ", ",
            "Authorization",
            Headers.CACHE_CONTROL,
            Headers.CONTENT_TYPE,
            Headers.IDEMPOTENCY_KEY,
            "If-None-Match",
            Headers.PREFER,
            Headers.LAST_EVENT_ID,
            Headers.PRODUCER_EPOCH,
            Headers.PRODUCER_ID,
            Headers.PRODUCER_SEQ,
            Headers.STREAM_CLOSED,
            Headers.STREAM_EXPIRES_AT,
            Headers.STREAM_FORK_OFFSET,
            Headers.STREAM_FORK_SUB_OFFSET,
            Headers.STREAM_FORKED_FROM,
            Headers.STREAM_SEQ,
            Headers.STREAM_TTL,
            Traceparent.HEADER,
            "tracestate",
            "baggage");

    private static final String RESPONSE_HEADERS = String.join(
            ", ",
            Headers.ALLOW,
            Headers.ETAG,
            Headers.LOCATION,
            Headers.PRODUCER_EPOCH,
            Headers.PRODUCER_EXPECTED_SEQ,
            Headers.PRODUCER_RECEIVED_SEQ,
            Headers.PRODUCER_SEQ,
            Headers.RETRY_AFTER,
            Headers.STREAM_CANCELLED,
            Headers.STREAM_CLOSED,
            Headers.STREAM_CURSOR,
            Headers.STREAM_ERROR,
            Headers.STREAM_EXPIRES_AT,
            Headers.STREAM_NEXT_OFFSET,
            Headers.STREAM_SSE_DATA_ENCODING,
            Headers.STREAM_TTL,
            Headers.STREAM_UP_TO_DATE,
            Headers.WWW_AUTHENTICATE);

    private final Set<String> origins;
    private final String methods;
    private final String requestHeaders;

    private Cors(List<String> origins, String methods, String requestHeaders) {
        this.origins = Set.copyOf(origins);
        this.methods = methods;
        this.requestHeaders = requestHeaders;
    }

    static Cors of(Route route) {
        String bound = route.argumentBindings().stream()
                .filter(binding -> binding.location() == ArgumentBinding.Location.HEADER)
                .map(binding -> ", " + binding.key())
                .collect(Collectors.joining());
        return new Cors(
                route.corsOrigins(), route.streaming() ? STREAM_METHODS : route.httpMethod(), REQUEST_HEADERS + bound);
    }

    static Cors ofPlainStreams(List<String> origins) {
        return new Cors(origins, STREAM_METHODS, REQUEST_HEADERS);
    }

    /** Returns the method that a preflight asks about, or null if the request is not one. */
    static @Nullable String preflightMethod(HttpServerRequest request) {
        return request.method().name().equals("OPTIONS")
                ? request.getHeader(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD)
                : null;
    }

    /** Anyone is told the methods and headers. Without its origin in the answer, a browser goes no further. */
    void answerPreflight(Exchange exchange) {
        var _ = allowOrigin(exchange.request());
        exchange.response()
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, methods)
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, requestHeaders)
                .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, MAX_AGE_SECONDS);
        exchange.end(204);
    }

    /** Lets an allowed page see the response, whatever it turns out to be, and returns whether the page is one. */
    boolean expose(HttpServerRequest request) {
        boolean allowed = allowOrigin(request);
        if (allowed) {
            request.response().putHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, RESPONSE_HEADERS);
        }
        return allowed;
    }

    /** Takes back what {@link #expose} has said. */
    static void conceal(HttpServerRequest request) {
        request.response()
                .headers()
                .remove(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN)
                .remove(HttpHeaders.ACCESS_CONTROL_ALLOW_CREDENTIALS)
                .remove(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS);
    }

    /** A form or a plain-text POST needs no preflight, so hiding its response would not stop its effect. */
    static void refuseForeignWrite(HttpServerRequest request) {
        if (isWrite(request) && isForeign(request)) {
            throw Denials.forbidden("Pages of this origin may not write here. Add it to the endpoint's cors, or to"
                    + " --stream-cors for plain streams. " + BEHIND_PROXY);
        }
    }

    public static boolean isWrite(HttpServerRequest request) {
        return !READS.contains(request.method().name());
    }

    /**
     * Whether a page of another origin than the request's own URL has sent it. No page can set Sec-Fetch-Site, nor without
     * a preflight X-Forwarded-Host, and only those show the URL behind a proxy that replaces the Host.
     */
    public static boolean isForeign(HttpServerRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin == null) {
            return false;
        }
        String site = Objects.requireNonNullElse(request.getHeader("Sec-Fetch-Site"), "");
        if (origin.equals("null") || FOREIGN_SITES.contains(site)) {
            return true;
        }
        if (site.equals("same-origin")) {
            return false;
        }
        boolean secure = Forwarder.schemeOf(request).equals("https");
        HostAndPort host = request.authority();
        String proxied = request.getHeader("X-Forwarded-Host");
        return !(host != null && Origins.isAt(origin, host.host() + (host.port() < 0 ? "" : ":" + host.port()), secure))
                && !(proxied != null && Origins.isAt(origin, proxied.split(",", 2)[0].strip(), false));
    }

    /** Only configured text is ever sent back. */
    private boolean allowOrigin(HttpServerRequest request) {
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        HttpServerResponse response = request.response();
        if (origin == null) {
            return false;
        }
        if (!origin.equals(Origins.ANY) && origins.contains(origin)) {
            response.putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, origin)
                    .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_CREDENTIALS, "true");
            return true;
        }
        if (origins.contains(Origins.ANY)) {
            response.putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_ORIGIN, Origins.ANY);
            return true;
        }
        return false;
    }
}
