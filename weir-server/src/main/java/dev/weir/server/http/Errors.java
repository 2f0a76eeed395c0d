package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.engine.core.Refusal;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.ProtocolException;
import dev.weir.schema.InvalidValueException;
import dev.weir.server.routes.RequestException;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Turns failures into responses. */
final class Errors {
    private static final Logger LOG = LoggerFactory.getLogger(Errors.class);

    private Errors() {}

    static RequestException wrongMethod(Exchange exchange, List<String> allowed) {
        String allow = String.join(", ", allowed);
        exchange.response().putHeader(Headers.ALLOW, allow);
        return new RequestException(405, "METHOD_NOT_ALLOWED", "This URL allows only " + allow + ".");
    }

    static boolean is(Throwable failure, Refusal.Reason reason) {
        return failure instanceof Refusal refusal && refusal.reason() == reason;
    }

    /** Whether a PUT may create what was not found. */
    static boolean isMissing(Throwable failure) {
        return is(failure, Refusal.Reason.NOT_FOUND) || is(failure, Refusal.Reason.EXPIRED);
    }

    static void send(Exchange exchange, Throwable failure) {
        HttpServerResponse response = exchange.response().putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE);
        if (failure instanceof InvalidValueException invalid) {
            exchange.traffic().refused("VALIDATION_ERROR");
            JsonObject problem = new JsonObject()
                    .put("title", "Invalid stream item")
                    .put("status", 400)
                    .put("path", invalid.path())
                    .put("detail", invalid.detail());
            response.putHeader(Headers.CONTENT_TYPE, "application/problem+json");
            exchange.end(400, problem.toBuffer().getBytes());
            return;
        }
        RequestException error = describe(failure);
        // An application's codes have no bound, which a metric's labels need.
        exchange.traffic().refused(error.isOfAgent() ? "AGENT_REFUSED" : error.code());
        if (error.status() == 503 && error.code().equals("UNAVAILABLE") && isEventSource(exchange)) {
            // It gives up for good on an error status, and comes back after an empty stream.
            response.putHeader(Headers.CONTENT_TYPE, "text/event-stream");
            exchange.end(200, "retry: 1000\n\n".getBytes(US_ASCII));
            return;
        }
        JsonObject envelope = new JsonObject().put("code", error.code());
        if (error.status() == 400) {
            envelope.put("errors", JsonArray.of(error.getMessage()));
        } else {
            envelope.put("error", error.getMessage());
        }
        if (error.status() == 401) {
            response.putHeader(Headers.WWW_AUTHENTICATE, "Bearer realm=\"weir\"");
        }
        if (error.status() == 429 || error.status() == 503) {
            response.putHeader(Headers.RETRY_AFTER, "1");
        }
        response.putHeader(Headers.CONTENT_TYPE, MediaTypes.JSON);
        exchange.end(error.status(), envelope.toBuffer().getBytes());
    }

    static boolean isEventSource(Exchange exchange) {
        return exchange.method().equals("GET")
                && exchange.header("Accept").equals(List.of("text/event-stream"))
                && exchange.header("Cache-Control").equals(List.of("no-cache"));
    }

    /**
     * The Python client takes any SSE response that ends in order for a whole stream, so any other has to be broken off. That
     * would not do for all: the npm client, which reconnects and names no media type, then drops what it has not yet read.
     */
    static boolean mayNotReconnect(Exchange exchange) {
        return exchange.header("Accept").contains("text/event-stream") && !isEventSource(exchange);
    }

    /** Logs what is the server's trouble rather than the client's. */
    static void log(Throwable failure) {
        switch (failure) {
            case RequestException _,
                    Refusal _,
                    ProtocolException _,
                    InvalidValueException _,
                    CancellationException _ -> {}
            case StoreException e -> LOG.error("A read failed: {}", e.getMessage());
            default -> LOG.error("A request failed", failure);
        }
    }

    private static RequestException describe(Throwable failure) {
        String message = String.valueOf(failure.getMessage());
        return switch (failure) {
            case RequestException e -> e;
            case ProtocolException e -> of(e.isTooLarge() ? Refusal.Reason.TOO_LARGE : Refusal.Reason.INVALID, message);
            case Refusal e -> of(e.reason(), message);
            case StoreDamagedException _ ->
                new RequestException(
                        500, "DATA_DAMAGED", "The stored data is damaged and is not served. See the server's log.");
            case StoreException _ -> of(Refusal.Reason.UNAVAILABLE, "The store cannot be read. Retry later.");
            case OutOfMemoryError _ -> of(Refusal.Reason.UNAVAILABLE, "The server is short of memory. Retry later.");
            default -> new RequestException(500, "INTERNAL_UNKNOWN", "The server failed. See its log.");
        };
    }

    private static RequestException of(Refusal.Reason reason, String message) {
        return switch (reason) {
            case INVALID -> new RequestException(400, "VALIDATION_ERROR", message);
            case FORBIDDEN -> new RequestException(403, "AUTH_FORBIDDEN", message);
            case NOT_FOUND, EXPIRED -> new RequestException(404, "RESOURCE_NOT_FOUND", message);
            case CONFLICT -> new RequestException(409, "CONFLICT", message);
            case GONE -> new RequestException(410, "RESOURCE_DELETED", message);
            case TOO_LARGE -> new RequestException(413, "REQUEST_PAYLOAD_TOO_LARGE", message);
            case TOO_MANY -> new RequestException(429, "LIMIT_EXCEEDED", message);
            case UNAVAILABLE -> new RequestException(503, "UNAVAILABLE", message);
            case PAUSED -> new RequestException(503, "AGENT_PAUSED", message);
        };
    }
}
