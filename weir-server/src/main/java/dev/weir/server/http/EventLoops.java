package dev.weir.server.http;

import dev.weir.engine.core.Platform;
import dev.weir.engine.core.Pulse;
import dev.weir.engine.core.Vital;
import dev.weir.engine.port.Port;
import io.netty.channel.ChannelFactory;
import io.netty.channel.EventLoopGroup;
import io.netty.channel.IoEventLoop;
import io.netty.channel.IoEventLoopGroup;
import io.netty.channel.IoHandlerFactory;
import io.netty.channel.MultiThreadIoEventLoopGroup;
import io.netty.channel.ServerChannel;
import io.netty.channel.SingleThreadIoEventLoop;
import io.vertx.core.Vertx;
import io.vertx.core.VertxOptions;
import io.vertx.core.file.FileSystemOptions;
import io.vertx.core.impl.transports.NioTransport;
import io.vertx.core.impl.transports.TransportInternal;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A node's Vert.x, on threads that are watched and that outlive a passing lack of memory. */
public final class EventLoops {
    private static final long SHORTAGE_PAUSE_NANOS = 10_000_000;

    private final Platform platform;
    private final Vertx vertx;
    private final List<Acceptor> acceptors = new CopyOnWriteArrayList<>();
    private volatile @Nullable ConnectionLimit limit;
    private volatile boolean closing;

    public EventLoops(Platform platform) {
        this.platform = platform;
        this.vertx = Vertx.builder()
                .with(new VertxOptions()
                        .setEventLoopPoolSize(Listeners.EVENT_LOOPS)
                        .setWorkerPoolSize(Listeners.EVENT_LOOPS + 1)
                        .setFileSystemOptions(new FileSystemOptions()
                                .setClassPathResolvingEnabled(false)
                                .setFileCachingEnabled(false)))
                .withTransport(new TransportInternal("nio", true, null, new Transport()))
                .build();
    }

    public Vertx vertx() {
        return vertx;
    }

    /** Caps the connections of the ports that are bound from now on. */
    public void limitConnections(int max) {
        limit = new ConnectionLimit(max);
    }

    /** The ports close first, since that needs no event loop. */
    public CompletableFuture<?> close() {
        closing = true;
        for (Acceptor acceptor : acceptors) {
            if (acceptor.isActive()) {
                var _ = acceptor.close();
            }
        }
        return vertx.close().toCompletionStage().toCompletableFuture();
    }

    private final class Transport extends NioTransport {
        @Override
        public EventLoopGroup eventLoopGroup(int type, int threads, ThreadFactory factory, int ioRatio) {
            String trouble = (type == ACCEPTOR_EVENT_LOOP_GROUP ? "the acceptor thread" : "an event-loop thread")
                    + " has died or stalled";
            return new MultiThreadIoEventLoopGroup(threads, factory, ioHandlerFactory()) {
                @Override
                protected IoEventLoop newChild(Executor executor, IoHandlerFactory handlers, Object... unused) {
                    Loop loop = new Loop(this, executor, handlers);
                    Pulse pulse = new Pulse(loop);
                    platform.watch(new Vital(trouble, () -> (closing && loop.isShutdown()) || pulse.getAsBoolean()));
                    return loop;
                }
            };
        }

        @Override
        public ChannelFactory<? extends ServerChannel> serverChannelFactory(boolean domainSocket) {
            return () -> {
                ConnectionLimit now = limit;
                Acceptor acceptor = new Acceptor(now == null ? null : now.new Port());
                acceptors.add(acceptor);
                platform.watch(new Vital("a port has closed", () -> closing || acceptor.resume()));
                return acceptor;
            };
        }
    }

    /** Netty's own ends at any Error outside a handler, and with it all its connections. */
    private static final class Loop extends SingleThreadIoEventLoop {
        Loop(IoEventLoopGroup group, Executor executor, IoHandlerFactory handlers) {
            super(group, executor, handlers);
        }

        @Override
        protected void run() {
            while (true) {
                try {
                    super.run();
                    return;
                } catch (OutOfMemoryError _) {
                    LockSupport.parkNanos(SHORTAGE_PAUSE_NANOS);
                }
            }
        }
    }
}
