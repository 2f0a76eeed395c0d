package dev.weir.cluster.network;

import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.timeout.IdleStateEvent;
import io.netty.handler.timeout.IdleStateHandler;
import java.util.concurrent.TimeUnit;

/**
 * Closes a connection on which the other node has gone silent, which fails all that waits on it. Pekko does not notice a
 * single connection that a firewall has forgotten. Confined to the connection's event loop.
 */
final class IdleWatch extends IdleStateHandler {
    /** That is twice the longest pause of an SSE response. */
    static final int SILENT_INTERVALS_MAX = 6;

    private final Runnable probe;
    private int silentIntervals;

    private IdleWatch(Network network, Runnable probe) {
        super(network.probeInterval().toMillis(), 0, 0, TimeUnit.MILLISECONDS);
        this.probe = probe;
    }

    /** @param probe asks the other node for a sign of life */
    static void start(ChannelHandlerContext connection, Network network, Runnable probe) {
        // Below TLS and HTTP/2, whose ways of closing wait for the other side.
        connection.pipeline().addFirst(new IdleWatch(network, probe));
    }

    @Override
    protected void channelIdle(ChannelHandlerContext context, IdleStateEvent event) {
        // Nothing is read while a slow client holds the connection back.
        boolean excused = !context.channel().config().isAutoRead();
        silentIntervals = event.isFirst() || excused ? 1 : silentIntervals + 1;
        if (silentIntervals < SILENT_INTERVALS_MAX) {
            probe.run();
        } else {
            var _ = context.close();
        }
    }
}
