package dev.weir.server.http;

import dev.weir.engine.access.Opening;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.session.ForkRequest;
import dev.weir.engine.session.Forks;
import dev.weir.engine.session.SlotAddress;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.ProtocolException;
import dev.weir.schema.Binding;
import dev.weir.server.access.Denials;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.Resolution;
import dev.weir.server.routes.RouteTable;
import dev.weir.server.routes.StreamPolicy;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** PUT on a slot of a fork, which creates the fork. */
final class ForkHandler {
    private final Forks forks;

    private final StreamHandler streams;

    ForkHandler(Forks forks, StreamHandler streams) {
        this.forks = forks;

        this.streams = streams;
    }

    /** The request's body has been read. */
    void ensure(RouteRequest request, SlotAddress address, @Nullable Binding item, String sourcePath) {
        Exchange exchange = request.exchange();
        StreamPolicy policy = request.rules().policy();
        if (policy == null || !policy.allowForks()) {
            throw Denials.forbidden("This endpoint's sessions cannot be forked. Start a new session.");
        }
        Match source = sourceOf(request.routes(), request.match(), sourcePath);
        ForkPoint point = CreationHeaders.forkPoint(exchange);
        Expiry expiry = CreationHeaders.expiry(exchange);
        exchange.digestBody(
                () -> {
                    Opening opening = new Opening(
                            Bodies.ofCreation(exchange.body(), address.contentType(), item),
                            exchange.asksToClose(),
                            expiry);
                    if (!request.isWritable() && (opening.content() != null || opening.closed())) {
                        throw new Refusal(
                                Refusal.Reason.FORBIDDEN,
                                "The slot is read-only. Fork it without a body and without Stream-Closed.");
                    }
                    return forks.ensure(new ForkRequest(
                            address,
                            source.fork(),
                            source.slotPath(),
                            point,
                            opening,
                            policy.allowEffectsInForks() ? ForkRequest.Reach.SESSION : ForkRequest.Reach.NOTHING));
                },
                fork -> exchange.then(
                        fork,
                        status -> streams.ensured(
                                exchange,
                                status,
                                status.created(),
                                request.match().slotPath())));
    }

    private static Match sourceOf(RouteTable routes, Match target, String sourcePath) {
        if (target.fork() == null) {
            throw ProtocolException.malformed(
                    "A fork is created at its own URL. Put /forks/{name} before /invocations in this one.");
        }
        Resolution found;
        try {
            found = routes.resolve("PUT", sourcePath);
        } catch (RequestException e) {
            throw ProtocolException.malformed("Stream-Forked-From is not the path of a slot: " + e.getMessage());
        }
        if (found instanceof Match source
                && source.resource() == Match.Resource.SLOT
                && source.basePath().equals(target.basePath())
                && Objects.equals(source.session(), target.session())
                && Objects.equals(source.slot(), target.slot())) {
            return source;
        }
        throw ProtocolException.malformed(
                "Stream-Forked-From has to name the same endpoint, session and slot as the fork's URL, at the origin or in"
                        + " another fork.");
    }
}
