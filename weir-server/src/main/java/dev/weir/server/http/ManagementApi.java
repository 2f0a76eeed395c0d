package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.weir.server.routes.RequestException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;

/** What the API port serves. It listens only once the application is served, so being reached means being healthy. */
public final class ManagementApi implements Handler<HttpServerRequest> {
    private final Connections connections;
    private final Budget bodyBytes = new Budget(0);

    public ManagementApi(HttpLimits limits) {
        this.connections = new Connections(limits.stallTimeout());
    }

    /** Starts the clock on a new connection, which may never send a request. */
    public void connected(HttpConnection connection) {
        connections.of(connection);
    }

    @Override
    public void handle(HttpServerRequest request) {
        Exchange exchange = new Exchange(request, connections.of(request.connection()), bodyBytes);
        if (exchange.path().equals("/healthz")) {
            exchange.response().putHeader(Headers.CONTENT_TYPE, "text/plain");
            exchange.end(200, "ok\n".getBytes(US_ASCII));
        } else {
            exchange.fail(new RequestException(404, "ROUTE_NOT_FOUND", "This port has no such route."));
        }
    }
}
