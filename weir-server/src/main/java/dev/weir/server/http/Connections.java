package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.HttpResponseEncoder;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.net.impl.ConnectionBase;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * Closes the connections of clients that stall: those that never finish a request's head, send its body at a trickle,
 * or do not take what is sent to them. One timer for each connection does it, so a request costs no timer of its own.
 */
final class Connections {
    /** Only a client that pipelines requests and reads no answers gets this far. */
    private static final int UNFLUSHED_RESPONSES_MAX = 64;

    private final Map<HttpConnection, Watched> watched = new ConcurrentHashMap<>();
    private final long timeoutMillis;

    Connections(Duration stallTimeout) {
        this.timeoutMillis = stallTimeout.toMillis();
    }

    static long nowMillis() {
        return TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
    }

    /** Returns the watch on a connection, and starts it if need be. Runs on the connection's event loop. */
    Watched of(HttpConnection connection) {
        Watched found = watched.get(connection);
        if (found != null) {
            return found;
        }
        Watched fresh = new Watched(connection);
        watched.put(connection, fresh);
        Vertx vertx = requireNonNull(Vertx.currentContext()).owner();
        long timer = vertx.setPeriodic(Math.max(1, timeoutMillis / 4), _ -> fresh.check());
        fresh.stopTimer = () -> vertx.cancelTimer(timer);
        connection.closeHandler(_ -> forget(connection));
        return fresh;
    }

    /** Ends the watch on a connection that is busy for as long as it lasts. Runs on its event loop. */
    void upgraded(HttpConnection connection) {
        of(connection).setBusy(true);
        forget(connection);
    }

    private void forget(HttpConnection connection) {
        Watched found = watched.remove(connection);
        if (found != null) {
            found.stopTimer.run();
        }
    }

    /** Confined to the connection's event loop. */
    final class Watched {
        private final HttpConnection connection;
        private final ConnectionLimit.@Nullable Slot slot;
        private final List<Exchange> open = new ArrayList<>(1);
        private long idleSinceMillis = nowMillis();
        private @Nullable ChannelHandlerContext encoder;
        private Runnable stopTimer = () -> {};

        private Watched(HttpConnection connection) {
            this.connection = connection;
            this.slot = ConnectionLimit.slotOf(context().channel());
        }

        boolean mayBeBusy() {
            return slot == null || slot.mayBeBusy();
        }

        private void setBusy(boolean busy) {
            if (slot != null) {
                slot.setBusy(busy);
            }
        }

        long timeoutMillis() {
            return timeoutMillis;
        }

        void begin(Exchange exchange) {
            open.add(exchange);
            setBusy(true);
            if (open.size() > UNFLUSHED_RESPONSES_MAX && !exchange.isMultiplexed()) {
                abort();
            }
        }

        void end(Exchange exchange) {
            if (open.remove(exchange) && open.isEmpty()) {
                setBusy(false);
            }
            idleSinceMillis = nowMillis();
        }

        private void check() {
            long now = nowMillis();
            if (open.isEmpty() && now - idleSinceMillis >= timeoutMillis) {
                abort();
            }
            List.copyOf(open).forEach(exchange -> exchange.checkProgress(now));
        }

        /** Vert.x's own close first waits for pending writes, which a stalled client never takes. */
        void abort() {
            var _ = context().close();
        }

        @Nullable
        ChannelHandlerContext encoder() {
            encoder = encoder != null ? encoder : context().pipeline().context(HttpResponseEncoder.class);
            return encoder;
        }

        private ChannelHandlerContext context() {
            return ((ConnectionBase) connection).channelHandlerContext();
        }
    }
}
