package dev.weir.server.http;

import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Refusal;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpServerRequest;
import org.jspecify.annotations.Nullable;

/** Takes up the requests of one port, within its limits on stalls and memory. Each call runs on the connection's loop. */
public final class Exchanges {
    private final BodyMemory bodies;

    private final Connections connections;
    private final Traffic traffic;

    private final @Nullable Forwarder forwarder;

    public Exchanges(HttpLimits limits, MemoryBudget memory, @Nullable Forwarder forwarder, Traffic traffic) {
        this.bodies = new BodyMemory(memory);
        this.traffic = traffic;
        this.forwarder = forwarder;
        this.connections = new Connections(limits.stallTimeout());
    }

    /** Starts the clock on a new connection, which may never send a request. */
    public void connected(HttpConnection connection) {
        connections.of(connection);
    }

    /** Stops the clock on a connection that has become a WebSocket, whose owner has to notice stalls from here on. */
    public void upgraded(HttpConnection connection) {
        connections.upgraded(connection);
    }

    /** Returns a handler that passes on the requests which are admitted. */
    public Handler<HttpServerRequest> admitting(Handler<HttpServerRequest> next) {
        return request -> {
            if (admit(request)) {
                next.handle(request);
            }
        };
    }

    /** Refuses a request, and returns false, if too many other connections are busy. */
    public boolean admit(HttpServerRequest request) {
        if (connections.of(request.connection()).mayBeBusy()) {
            return true;
        }
        refuse(
                request,
                new Refusal(
                        Refusal.Reason.UNAVAILABLE,
                        "The server has as many connections as it can serve. Retry later, or raise its limit on open"
                                + " files (ulimit -n) or its memory."));
        return false;
    }

    /** Takes up a request, which has to be answered through the result. */
    public Exchange begin(HttpServerRequest request) {
        return new Exchange(request, connections.of(request.connection()), bodies, forwarder, traffic);
    }

    public Traffic traffic() {
        return traffic;
    }

    /** Answers a request that has not been taken up with the error envelope, such as a {@code RequestException}'s. */
    public void refuse(HttpServerRequest request, Throwable failure) {
        begin(request).fail(failure);
    }
}
