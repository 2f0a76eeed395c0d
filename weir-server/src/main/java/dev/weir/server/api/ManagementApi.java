package dev.weir.server.api;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.server.http.Exchanges;
import dev.weir.server.routes.RequestException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import java.util.List;
import java.util.function.BooleanSupplier;

/** What the API port serves. It listens only once the node serves, so it is healthy until it drains, stalls or loses its cluster. */
public final class ManagementApi implements Handler<HttpServerRequest> {
    private final Exchanges exchanges;
    private final List<ApiRoute> routes;
    private volatile boolean draining;

    private final BooleanSupplier working;
    private final BooleanSupplier serving;

    public ManagementApi(Exchanges exchanges, List<ApiRoute> routes, BooleanSupplier working, BooleanSupplier serving) {
        this.working = working;
        this.serving = serving;
        this.exchanges = exchanges;
        this.routes = List.copyOf(routes);
    }

    /** Starts the clock on a new connection, which may never send a request. */
    public void connected(HttpConnection connection) {
        exchanges.connected(connection);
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
        for (ApiRoute route : routes) {
            if (route.handle(request)) {
                return;
            }
        }
        exchanges.refuse(request, new RequestException(404, "ROUTE_NOT_FOUND", "This port has no such route."));
    }
}
