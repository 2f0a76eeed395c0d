package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.session.SlotAddress;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.AppendRules;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.ProtocolException;
import dev.weir.schema.agent.Slot;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.SlotRoute;
import dev.weir.server.routes.StreamPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** What a slot's URL adds to the protocol: its methods depend on the route, and it can create its session. */
final class SlotHandler {
    private final Engine engine;
    private final StreamHandler streams;
    private final HttpLimits limits;

    SlotHandler(Engine engine, StreamHandler streams, HttpLimits limits) {
        this.engine = engine;
        this.streams = streams;
        this.limits = limits;
    }

    void handle(RouteRequest request) {
        Exchange exchange = request.exchange();
        SlotRoute slot = requireNonNull(request.match().slot());
        StreamPolicy policy = request.route().policy();
        boolean writable = slot.slot().kind() == Slot.Kind.INPUT && policy.allowExternalWrites();
        StreamTarget target = new StreamTarget(
                new SlotAddress(request.session(), slot.slot(), slot.contentType()),
                policy,
                slot.bytes() ? null : slot.slot().element());
        switch (exchange.method()) {
            case "GET" -> streams.read(exchange, target);
            case "HEAD" -> streams.head(exchange, target);
            case String m
            when m.equals("PUT") ->
                exchange.readBody(
                        limits.bodyBytesMax(policy), RequestBody.Kind.BYTES, () -> ensure(request, slot, target));
            case String m
            when m.equals("POST") && writable ->
                streams.append(exchange, target, (append, retry) -> createForAppend(request, slot, append, retry));
            case String m when m.equals("DELETE") && policy.allowStreamDelete() -> streams.delete(exchange, target);
            default -> throw Errors.wrongMethod(exchange, allowed(writable, policy));
        }
    }

    private static List<String> allowed(boolean writable, StreamPolicy policy) {
        List<String> allowed = new ArrayList<>(List.of("GET", "HEAD", "PUT"));
        if (writable) {
            allowed.add("POST");
        }
        if (policy.allowStreamDelete()) {
            allowed.add("DELETE");
        }
        return allowed;
    }

    private void createForAppend(RouteRequest request, SlotRoute slot, Append append, Runnable retry) {
        // A body that will be refused must not leave a session behind.
        AppendRules.messagesOf(append.content(), slot.contentType());
        createSession(request, 404, _ -> retry.run());
    }

    private void ensure(RouteRequest request, SlotRoute slot, StreamTarget target) {
        Exchange exchange = request.exchange();
        if (exchange.body().length > 0 || exchange.asksToClose()) {
            throw ProtocolException.malformed("A slot is created empty and open. Append to it or close it with POST.");
        }
        String contentType = exchange.oneHeader(Headers.CONTENT_TYPE);
        if (contentType != null && !MediaTypes.same(contentType, slot.contentType())) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The slot's content type is " + slot.contentType() + ". Send that, or none.");
        }
        exchange.then(
                engine.streams().status(target.address()),
                status -> streams.created(exchange, status, null),
                failure -> {
                    if (Errors.is(failure, Refusal.Reason.NOT_FOUND)) {
                        createSession(
                                request,
                                400,
                                created -> exchange.then(
                                        engine.streams().status(target.address()),
                                        status -> streams.created(
                                                exchange,
                                                status,
                                                created ? request.match().slotPath() : null)));
                    } else if (Errors.is(failure, Refusal.Reason.GONE)) {
                        throw new Refusal(
                                Refusal.Reason.CONFLICT, "The slot was deleted for good. Start a new session.");
                    } else {
                        exchange.fail(failure);
                    }
                });
    }

    private void createSession(RouteRequest request, int statusIfImpossible, Consumer<Boolean> next) {
        if (!request.route().argumentsInUrl()) {
            throw new RequestException(
                    statusIfImpossible,
                    "RESOURCE_NOT_FOUND",
                    "There is no such session, and its arguments do not fit in this URL. Create it first: PUT "
                            + request.match().sessionPath());
        }
        request.exchange().then(engine.sessions().ensure(request.session(), request.arguments()), next);
    }
}
