package dev.weir.server.http;

import io.netty.channel.Channel;
import io.netty.channel.socket.nio.NioServerSocketChannel;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A listening socket. While there is no room or no descriptor it pauses, and clients wait in the system's backlog. */
final class Acceptor extends NioServerSocketChannel {
    private static final Logger LOG = LoggerFactory.getLogger(Acceptor.class);
    private static final long PAUSE_MILLIS = 20;
    private static final long WARNING_MILLIS = 60_000;

    private final ConnectionLimit.@Nullable Port limit;

    /** Confined to the acceptor thread. */
    private long warnedMillis = Connections.nowMillis() - WARNING_MILLIS;

    Acceptor(ConnectionLimit.@Nullable Port limit) {
        this.limit = limit;
    }

    @Override
    protected int doReadMessages(List<Object> accepted) throws Exception {
        if (limit != null && !limit.hasRoom()) {
            pause("the server has all that it can hold, and closes idle ones");
            limit.makeRoom();
            return 0;
        }
        try {
            int count = super.doReadMessages(accepted);
            if (limit != null && count > 0) {
                limit.admit((Channel) accepted.getLast());
            }
            return count;
        } catch (IOException e) {
            if (!isActive()) {
                throw e;
            }
            pause(String.valueOf(e.getMessage()));
            return 0;
        }
    }

    private void pause(String why) {
        config().setAutoRead(false);
        var _ = eventLoop().schedule(this::resume, PAUSE_MILLIS, TimeUnit.MILLISECONDS);
        if (Connections.nowMillis() - warnedMillis >= WARNING_MILLIS) {
            warnedMillis = Connections.nowMillis();
            LOG.warn(
                    "New connections to port {} have to wait: {}. Raise the limit on open files (ulimit -n), or the memory.",
                    localAddress().getPort(),
                    why);
        }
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
