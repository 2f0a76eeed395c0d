package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.agent.AgentId;
import dev.weir.engine.session.SessionName;
import dev.weir.schema.agent.Slot;
import dev.weir.server.access.Caller;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.RouteTable;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A request to one of an agent's endpoints.
 *
 * @param caller who sent it, or null on a route that does not ask
 */
record RouteRequest(
        Exchange exchange,
        RouteTable routes,
        Match match,
        EndpointRules rules,
        AgentId agent,
        @Nullable Caller caller) {
    Route route() {
        return match.route();
    }

    /** Returns who owns what the request creates, and must own what it touches. */
    @Nullable
    String principal() {
        return caller == null ? null : caller.owner();
    }

    /** A fork is made from its source, and a session token creates nothing. */
    boolean mayCreateSession() {
        return match.fork() == null && (caller == null || caller.identity() != null);
    }

    SessionName session() {
        return session(requireNonNull(match.session()));
    }

    SessionName session(String id) {
        return new SessionName(agent, route().method(), id, match.fork(), principal());
    }

    /** Whether the request is to a slot that takes appends. */
    boolean isWritable() {
        return requireNonNull(match.slot()).slot().kind() == Slot.Kind.INPUT
                && route().policy().allowExternalWrites();
    }

    /** Returns the method's arguments as the engine stores them. */
    byte[] arguments() {
        return route().method()
                .parameters()
                .encode(route().arguments(match, exchange, caller == null ? null : caller.identity()));
    }

    /** Reads the body, then goes on with the method's arguments. */
    void readArguments(HttpLimits limits, Consumer<byte[]> next) {
        exchange.readBody(
                limits.bodyBytesMax(route().policy()),
                route().hasBodyArguments() ? RequestBody.Kind.JSON_ARGUMENTS : RequestBody.Kind.BYTES,
                () -> exchange.digestBody(this::arguments, next));
    }
}
