package dev.weir.server.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.server.access.Denials;
import dev.weir.server.access.Hosts;
import dev.weir.server.http.Cors;
import dev.weir.server.http.Entrance;
import dev.weir.server.http.Exchanges;
import dev.weir.server.routes.RequestException;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What the API port serves. It listens only once the node serves, so it is healthy until it drains, stalls or loses its cluster. */
public final class ManagementApi implements Entrance.Service {
    private final Exchanges exchanges;
    private final ApiAccess access;
    private final List<ApiRoute> routes;
    private volatile boolean draining;

    private final BooleanSupplier working;
    private final BooleanSupplier serving;

    public ManagementApi(
            Exchanges exchanges,
            ApiAccess access,
            List<ApiRoute> routes,
            BooleanSupplier working,
            BooleanSupplier serving) {
        this.working = working;
        this.serving = serving;
        this.exchanges = exchanges;
        this.access = access;
        this.routes = List.copyOf(routes);
    }

    /** A wrong token is told first, since no change to the host would help it. */
    @Override
    public RequestException refusalOfHost(HttpServerRequest request) {
        return request.headers().contains(HttpHeaders.AUTHORIZATION) && access.authenticate(request) == null
                ? ApiAccess.unauthorized(request)
                : Hosts.refusal();
    }

    @Override
    public Exchanges exchanges() {
        return exchanges;
    }

    /** Tells load balancers to send nothing more. */
    public void drain() {
        draining = true;
    }

    @Override
    public void handle(HttpServerRequest request) {
        if ("/healthz".equals(request.path())) {
            String state = state();
            exchanges
                    .begin(request)
                    .answer(state.equals("ok") ? 200 : 503, "text/plain", (state + "\n").getBytes(US_ASCII));
        } else if (exchanges.admit(request)) {
            route(request);
        }
    }

    private String state() {
        if (!working.getAsBoolean()) {
            return "stalled";
        }
        return draining ? "draining" : serving.getAsBoolean() ? "ok" : "detached";
    }

    private void route(HttpServerRequest request) {
        // No browser asks before it opens a WebSocket.
        if ((Cors.isWrite(request) || request.headers().contains(HttpHeaders.UPGRADE)) && Cors.isForeign(request)) {
            exchanges.refuse(
                    request, Denials.forbidden("The API port serves no page of another origin. " + Cors.BEHIND_PROXY));
            return;
        }
        for (ApiRoute route : routes) {
            if (route.handle(request)) {
                return;
            }
        }
        exchanges.refuse(request, new RequestException(404, "ROUTE_NOT_FOUND", "This port has no such route."));
    }
}
