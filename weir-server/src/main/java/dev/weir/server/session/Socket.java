package dev.weir.server.session;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.protocol.session.Frame;
import dev.weir.protocol.session.SessionLimits;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.handler.codec.http.websocketx.CorruptedWebSocketFrameException;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.netty.handler.flush.FlushConsolidationHandler;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.ServerWebSocket;
import io.vertx.core.http.WebSocketFrame;
import io.vertx.core.internal.http.WebSocketInternal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A WebSocket as whole messages, with back-pressure in bytes. Confined to its event loop. */
final class Socket {
    /** Vert.x's own bound counts messages, which can be 32 MiB each. */
    private static final long FULL_BYTES = 1 << 20;

    /** Outputs wait for room, so only the answers to a client that never reads can pile up this far. */
    private static final long UNSENT_BYTES_MAX =
            SessionLimits.QUEUED_SESSION_BYTES_MAX + SessionLimits.MESSAGE_BYTES_MAX;

    /** About what a message that waits to be sent holds in memory apart from its content. */
    static final int MESSAGE_BYTES = 256;

    private final ServerWebSocket socket;
    private final SessionMemory.Share memory;
    private final Listener listener;
    private final Liveness liveness = new Liveness();
    private final List<Runnable> waitingForRoom = new ArrayList<>(1);
    private @Nullable Buffer partial;
    private boolean partialIsText;
    private long unsentBytes;
    private long pongBytesWhileFull;
    private boolean held;
    private boolean closing;

    interface Listener {
        void received(Frame frame);

        void tooBig();

        /** The peer has broken a rule of WebSocket framing. */
        void corrupt();

        /** There is no room for a message at the moment. */
        void overloaded();

        void closed();
    }

    Socket(ServerWebSocket socket, Vertx vertx, Duration timeout, SessionMemory.Share memory, Listener listener) {
        this.socket = socket;
        this.memory = memory;
        this.listener = listener;
        long timer = vertx.setPeriodic(Math.max(1, timeout.toMillis() / Liveness.CHECKS_PER_TIMEOUT), _ -> check());
        socket.frameHandler(this::take);
        // The closing follows, and says all that matters.
        socket.exceptionHandler(_ -> {});
        socket.closeHandler(_ -> listener.closed());
        handlerContext().channel().closeFuture().addListener(_ -> {
            vertx.cancelTimer(timer);
            memory.release();
        });
        handlerContext()
                .pipeline()
                // The frames of one page, which are written one by one, leave in one system call.
                .addFirst(new FlushConsolidationHandler(256, true))
                .addFirst(new Arrivals())
                .addBefore(handlerContext().name(), null, new BadFrames());
    }

    private ChannelHandlerContext handlerContext() {
        return ((WebSocketInternal) socket).channelHandlerContext();
    }

    /** One frame can take minutes on a slow link, and no pong can interrupt it. */
    private final class Arrivals extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object bytes) {
            liveness.heard();
            context.fireChannelRead(bytes);
        }
    }

    /**
     * Vert.x answers a frame that cannot be decoded by dropping the connection, which a client takes for a lost socket
     * and retries. The decoder discards all that follows such a frame, so a peer can finish sending and read a close code.
     */
    private final class BadFrames extends ChannelInboundHandlerAdapter {
        @Override
        public void exceptionCaught(ChannelHandlerContext context, Throwable cause) {
            if (!(cause instanceof CorruptedWebSocketFrameException bad)) {
                context.fireExceptionCaught(cause);
            } else if (bad.closeStatus().equals(WebSocketCloseStatus.MESSAGE_TOO_BIG)) {
                listener.tooBig();
            } else {
                listener.corrupt();
            }
        }
    }

    private void take(WebSocketFrame frame) {
        if (frame.isPing() && isFull()) {
            // Vert.x has queued a pong.
            pongBytesWhileFull += 2 * MESSAGE_BYTES;
            if (pongBytesWhileFull > FULL_BYTES * 8) {
                abort();
            }
        } else if (!closing && (frame.isText() || frame.isBinary() || frame.isContinuation())) {
            try {
                join(frame);
            } catch (OutOfMemoryError e) {
                // Going on would lose a message, or deliver one with a hole.
                listener.overloaded();
            }
        }
    }

    /** Vert.x's own joining of fragments would turn text that is not UTF-8 into some that is. */
    private void join(WebSocketFrame frame) {
        Buffer piece = frame.binaryData();
        long bytes = (long) piece.length() + (partial == null ? 0 : partial.length());
        if (bytes > SessionLimits.MESSAGE_BYTES_MAX) {
            listener.tooBig();
        } else if (!memory.admits(bytes)) {
            listener.overloaded();
        } else if (partial == null && frame.isFinal()) {
            listener.received(new Frame(frame.isText(), piece.getBytes()));
        } else {
            if (partial == null) {
                partial = Buffer.buffer();
                partialIsText = frame.isText();
            }
            partial.appendBuffer(piece);
            memory.add(piece.length());
            if (frame.isFinal()) {
                Frame whole = new Frame(partialIsText, partial.getBytes());
                partial = null;
                memory.add(-bytes);
                listener.received(whole);
            }
        }
    }

    void send(Frame frame) {
        if (unsentBytes > UNSENT_BYTES_MAX) {
            abort();
        } else if (!socket.isClosed()) {
            long bytes = (long) frame.bytes().length + MESSAGE_BYTES;
            unsentBytes += bytes;
            memory.add(bytes);
            socket.writeFrame(
                            frame.text()
                                    ? WebSocketFrame.textFrame(new String(frame.bytes(), UTF_8), true)
                                    : WebSocketFrame.binaryFrame(Buffer.buffer(frame.bytes()), true))
                    .onComplete(_ -> sent(bytes));
        }
    }

    boolean isFull() {
        return unsentBytes >= (memory.isTight() ? 1 : FULL_BYTES);
    }

    void whenWritable(Runnable next) {
        if (isFull()) {
            waitingForRoom.add(next);
        } else {
            next.run();
        }
    }

    private void sent(long bytes) {
        boolean wasFull = unsentBytes >= FULL_BYTES;
        unsentBytes -= bytes;
        memory.add(-bytes);
        if (wasFull) {
            // The peer has taken some of its backlog, so it is there.
            liveness.heard();
        }
        if (!isFull()) {
            pongBytesWhileFull = 0;
            List<Runnable> waiting = List.copyOf(waitingForRoom);
            waitingForRoom.clear();
            waiting.forEach(Runnable::run);
        }
    }

    /** Stops or restarts the taking of messages. */
    void hold(boolean hold) {
        if (held != hold) {
            held = hold;
            if (hold) {
                socket.pause();
            } else {
                socket.resume();
            }
        }
    }

    /** Asks at once whether the peer is there. */
    void probe() {
        if (liveness.contest()) {
            ping();
        }
    }

    private void check() {
        switch (liveness.check(held || unsentBytes > 0)) {
            case WAIT -> {}
            case PING -> ping();
            case GIVE_UP -> abort();
        }
    }

    private void ping() {
        if (!closing && !socket.isClosed()) {
            var _ = socket.writePing(Buffer.buffer());
        }
    }

    void close(int code, @Nullable String reason) {
        closing = true;
        partial = null;
        if (code != SessionLimits.CLOSE_NORMAL) {
            liveness.dismiss();
        }
        hold(false);
        var _ = socket.close((short) code, reason);
    }

    /** Vert.x's own close first waits for pending writes, which a dead peer never takes. */
    void abort() {
        var _ = handlerContext().close();
    }
}
