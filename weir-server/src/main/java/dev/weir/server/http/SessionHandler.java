package dev.weir.server.http;

import dev.weir.engine.core.Refusal;
import dev.weir.engine.session.Provenance;
import dev.weir.engine.session.Sessions;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.ProtocolException;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.SlotRoute;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.json.JsonArray;
import io.vertx.core.json.JsonObject;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A streaming endpoint's base URL and its sessions' URLs. */
final class SessionHandler {
    private final Sessions sessions;
    private final HttpLimits limits;

    SessionHandler(Sessions sessions, HttpLimits limits) {
        this.sessions = sessions;
        this.limits = limits;
    }

    void handleBase(RouteRequest request) {
        Exchange exchange = request.exchange();
        if (!exchange.method().equals("PUT")) {
            exchange.response().putHeader(Headers.ALLOW, "PUT");
            throw new RequestException(
                    405,
                    "METHOD_NOT_ALLOWED",
                    "This method has streams, so it runs as a session. PUT here to create one, or use the slots under "
                            + request.match().sessionPath("s1") + "/streams/ with a session id of your own.");
        }
        String key = exchange.oneHeader(Headers.IDEMPOTENCY_KEY);
        if (key != null && key.isEmpty()) {
            throw ProtocolException.malformed("Idempotency-Key is empty. Give it a value, or leave it out.");
        }
        String id = key == null ? exchange.draw(SessionIds::fresh) : SessionIds.forKey(key, request.principal());
        request.readArguments(limits, arguments -> create(request, id, arguments));
    }

    void handle(RouteRequest request) {
        Exchange exchange = request.exchange();
        List<String> allowed = new ArrayList<>(List.of("GET", "HEAD"));
        if (request.match().fork() == null) {
            allowed.add("PUT");
        }
        if (request.route().policy().allowInvocationDelete()) {
            allowed.add("DELETE");
        }
        if (!allowed.contains(exchange.method())) {
            throw Errors.wrongMethod(exchange, allowed);
        }
        switch (exchange.method()) {
            case "PUT" -> ensure(request);
            case "DELETE" -> exchange.then(sessions.cancel(request.session()), _ -> exchange.end(204));
            default ->
                exchange.then(
                        sessions.describe(request.session(), exchange.method().equals("GET")),
                        manifest -> describe(request, manifest));
        }
    }

    private void ensure(RouteRequest request) {
        Exchange exchange = request.exchange();
        Route route = request.route();
        String id = request.session().id();
        if (!route.hasQueryArguments()
                || route.hasBodyArguments()
                || exchange.request().query() != null) {
            request.readArguments(limits, arguments -> create(request, id, arguments));
            return;
        }
        // The query belongs to creating the session, so a request without it fits any session that exists.
        Expiry expiry = CreationHeaders.expiry(exchange);
        exchange.then(
                sessions.describe(request.session(), false),
                manifest -> {
                    requireExpiry(expiry, manifest.expiry());
                    answer(request, id, false);
                },
                failure -> {
                    if (Errors.isMissing(failure)) {
                        create(request, id, request.arguments());
                    } else {
                        exchange.fail(failure);
                    }
                });
    }

    /** A request that only makes sure of a session need not repeat its expiry, but must not contradict it. */
    static void requireExpiry(@Nullable Expiry wanted, @Nullable Expiry actual) {
        if (wanted != null && !wanted.equals(actual)) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The session exists with another expiry. Repeat that, or use a new session id.");
        }
    }

    private void create(RouteRequest request, String id, byte[] arguments) {
        Expiry expiry = CreationHeaders.expiry(request.exchange());
        request.exchange()
                .then(
                        sessions.ensure(
                                request.session(id),
                                arguments,
                                expiry,
                                request.exchange().traceparent()),
                        created -> answer(request, id, created));
    }

    private static void answer(RouteRequest request, String id, boolean created) {
        request.exchange()
                .response()
                .putHeader(Headers.LOCATION, request.match().sessionPath(id));
        request.exchange().end(created ? 201 : 200);
    }

    private static void describe(RouteRequest request, Sessions.Manifest manifest) {
        JsonArray streams = new JsonArray();
        boolean closed = true;
        for (SlotRoute slot : request.route().slots()) {
            StreamHead head = manifest.slots().get(slot.slot().index());
            if (head != null) {
                streams.add(describe(slot, head));
                closed &= head.ending() != null;
            }
        }
        HttpServerResponse response = request.exchange()
                .response()
                .putHeader(Headers.CONTENT_TYPE, MediaTypes.JSON)
                .putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE);
        Headers.expiry(response, manifest.expiry());
        if (closed) {
            response.putHeader(Headers.STREAM_CLOSED, "true");
        }
        JsonObject json = new JsonObject()
                .put("session", request.session().id())
                .put("closed", closed)
                .put("fork", describe(manifest.fork()))
                .put("streams", streams);
        request.exchange().end(200, json.toBuffer().getBytes());
    }

    private static JsonObject describe(SlotRoute slot, StreamHead head) {
        Ending ending = head.ending();
        JsonObject json = new JsonObject()
                .put("name", slot.name())
                .put("contentType", slot.contentType())
                .put("nextOffset", head.tailOffset().text())
                .put("closed", ending != null)
                .put("cancelled", ending != null && ending.isAbrupt())
                .put("deleted", head.deleted());
        return ending != null && ending.isFailure() ? json.put("error", ending.code()) : json;
    }

    private static @Nullable JsonObject describe(@Nullable Provenance fork) {
        return fork == null
                ? null
                : new JsonObject()
                        .put("sourcePath", fork.sourcePath())
                        .put("forkOffset", fork.point().anchorOffset().text())
                        .put("subOffset", fork.point().subOffset());
    }
}
