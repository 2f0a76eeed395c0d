package dev.weir.server.http;

import dev.weir.server.access.Denials;
import dev.weir.server.routes.ArgumentBinding;
import dev.weir.server.routes.Origins;
import dev.weir.server.routes.Route;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** What the pages of other origins may do with one route, or with plain streams. */
final class Cors {
    private static final String STREAM_METHODS = "GET, HEAD, PUT, POST, DELETE";
    private static final String MAX_AGE_SECONDS = "600";
    private static final Set<String> FOREIGN_SITES = Set.of("cross-site", "same-site");

    private static final String REQUEST_HEADERS = String.join(
            ", ",
            "Authorization",
            Headers.CACHE_CONTROL,
            Headers.CONTENT_TYPE,
            Headers.IDEMPOTENCY_KEY,
            "If-None-Match",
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
            Headers.STREAM_TTL);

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
    static @Nullable String preflightMethod(Exchange exchange) {
        return exchange.method().equals("OPTIONS")
                ? exchange.request().getHeader(HttpHeaders.ACCESS_CONTROL_REQUEST_METHOD)
                : null;
    }

    /** Anyone is told the methods and headers. Without its origin in the answer, a browser goes no further. */
    void answerPreflight(Exchange exchange) {
        var _ = allowOrigin(exchange);
        exchange.response()
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_METHODS, methods)
                .putHeader(HttpHeaders.ACCESS_CONTROL_ALLOW_HEADERS, requestHeaders)
                .putHeader(HttpHeaders.ACCESS_CONTROL_MAX_AGE, MAX_AGE_SECONDS);
        exchange.end(204);
    }

    /** Lets an allowed page see the response, whatever it turns out to be. */
    void apply(Exchange exchange) {
        if (allowOrigin(exchange)) {
            exchange.response().putHeader(HttpHeaders.ACCESS_CONTROL_EXPOSE_HEADERS, RESPONSE_HEADERS);
        } else if (isForeignPost(exchange.request())) {
            throw Denials.forbidden("Pages of this origin may not write here. Add it to the endpoint's cors, or to"
                    + " --stream-cors for plain streams.");
        }
    }

    /** A form or a plain-text POST needs no preflight, so hiding its response would not stop its effect. */
    private static boolean isForeignPost(HttpServerRequest request) {
        String site = request.getHeader("Sec-Fetch-Site");
        return site != null
                && FOREIGN_SITES.contains(site)
                && request.method().name().equals("POST");
    }

    /** Only configured text is ever sent back. */
    private boolean allowOrigin(Exchange exchange) {
        String origin = exchange.request().getHeader(HttpHeaders.ORIGIN);
        HttpServerResponse response = exchange.response();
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
