package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.run.AgentType;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.Resolution;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.RouteTable;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Sends each request on the agents' port to the handler of its resource. Shared by all event loops. */
public final class Gateway implements Handler<HttpServerRequest> {
    /** A body is held up to three times over: as received, as messages and as chunks. */
    private final Budget bodyBytes =
            new Budget(Math.max(32L << 20, Runtime.getRuntime().maxMemory() / 8));

    private final RouteTable routes;
    private final Map<String, AgentType> types;
    private final CallHandler calls;
    private final SessionHandler sessions;
    private final SlotHandler slots;

    public Gateway(Engine engine, RouteTable routes, List<AgentType> types, HttpLimits limits) {
        this.routes = routes;
        this.types = types.stream()
                .collect(Collectors.toUnmodifiableMap(type -> type.schema().name(), type -> type));
        this.calls = new CallHandler(engine.calls(), limits);
        this.sessions = new SessionHandler(engine.sessions(), limits);
        this.slots = new SlotHandler(engine, new StreamHandler(engine.streams(), limits), limits);
    }

    @Override
    public void handle(HttpServerRequest request) {
        Exchange exchange = new Exchange(request, bodyBytes);
        exchange.guard(() -> route(exchange));
    }

    private void route(Exchange exchange) {
        switch (routes.resolve(exchange.method(), exchange.path())) {
            case Match match -> dispatch(exchange, match);
            case Resolution.WrongMethod wrong -> throw Errors.wrongMethod(exchange, wrong.allowed());
            case Resolution.NotFound _ -> throw notFound();
        }
    }

    private void dispatch(Exchange exchange, Match match) {
        if (match.fork() != null) {
            throw notFound();
        }
        Route route = match.route();
        AgentId agent = new AgentId(requireNonNull(types.get(route.agent().name())), route.id(match));
        RouteRequest request = new RouteRequest(exchange, match, agent);
        switch (match.resource()) {
            case CALL -> calls.handle(request);
            case BASE -> sessions.handleBase(request);
            case SESSION -> sessions.handle(request);
            case SLOT -> slots.handle(request);
            case TOKENS -> throw notFound();
        }
    }

    private static RequestException notFound() {
        return new RequestException(
                404, "ROUTE_NOT_FOUND", "No endpoint has this path. The server lists its routes when it starts.");
    }
}
