package dev.weir.server.http;

import io.netty.channel.Channel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A listening socket. While there is no room it accepts nothing, and clients wait in the system's backlog. If the process
 * runs out of descriptors all the same, Netty logs that and pauses for a second.
 */
final class Acceptor extends NioServerSocketChannel {
    private static final long PAUSE_MILLIS = 20;

    private final ConnectionLimit.@Nullable Port limit;

    Acceptor(ConnectionLimit.@Nullable Port limit) {
        this.limit = limit;
    }

    @Override
    protected int doReadMessages(List<Object> accepted) throws Exception {
        if (limit != null && !limit.hasRoom()) {
            config().setAutoRead(false);
            var _ = eventLoop().schedule(this::resume, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
            limit.makeRoom();
            return 0;
        }
        int count = super.doReadMessages(accepted);
        if (limit != null && count > 0) {
            limit.admit((Channel) accepted.getLast());
        }
        return count;
    }

    /** Netty would close the port after an OutOfMemoryError. */
    @Override
    protected boolean closeOnReadError(Throwable cause) {
        return !isActive();
    }

    /** Ends a pause, also one whose timer was lost, and returns whether the port is open. Any thread may call it. */
    boolean resume() {
        if (isActive()) {
            config().setAutoRead(true);
        }
        return isOpen();
    }
}
