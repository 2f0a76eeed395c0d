package dev.weir.server.http;

import dev.weir.server.routes.RequestException;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;

/** What the API port serves. It listens only once the application is served, so being reached means being healthy. */
public final class ManagementApi implements Handler<HttpServerRequest> {
    @Override
    public void handle(HttpServerRequest request) {
        if ("/healthz".equals(request.path())) {
            request.response().putHeader(Headers.CONTENT_TYPE, "text/plain").end("ok\n");
        } else {
            Errors.send(
                    request.response(), new RequestException(404, "ROUTE_NOT_FOUND", "This port has no such route."));
        }
    }
}
