package dev.weir.server.session;

import dev.weir.protocol.session.Frame;
import dev.weir.protocol.session.SessionLimits;
import dev.weir.server.http.Forwarder;
import dev.weir.server.http.Neighbours;
import dev.weir.server.http.Traceparent;
import io.netty.buffer.Unpooled;
import io.netty.handler.codec.http.websocketx.WebSocketCloseStatus;
import io.vertx.core.Future;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.WebSocket;
import io.vertx.core.http.WebSocketConnectOptions;
import io.vertx.core.http.WebSocketFrameType;
import io.vertx.core.http.impl.websocket.WebSocketFrameImpl;
import io.vertx.core.internal.http.WebSocketInternal;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import java.util.function.LongPredicate;
import org.jspecify.annotations.Nullable;

/** Carries a client's messages to the node that has its session, and that node's back. Confined to one event loop. */
final class Relay {
    private final WebSocket owner;
    private final LongConsumer countInput;

    /** Opens a WebSocket to the owner of a partition, in the client's name. */
    @FunctionalInterface
    interface Dialer {
        Future<WebSocket> dial(int partition);
    }

    /**
     * @param admits tells whether there is memory for a message to the client, which otherwise has to connect again
     * @param countInput is told of bytes that wait for the owner's socket, so that the client can be held back
     * @param onClose is given the owner's close code, or null if the connection broke
     */
    Relay(
            WebSocket owner,
            Socket client,
            LongPredicate admits,
            LongConsumer countInput,
            Consumer<@Nullable Short> onClose) {
        this.owner = owner;
        this.countInput = countInput;
        // Pausing the WebSocket instead would let its closing overtake the frames that it has queued.
        var reading =
                ((WebSocketInternal) owner).channelHandlerContext().channel().config();
        owner.frameHandler(frame -> {
            if (!admits.test(frame.binaryData().length())) {
                // What follows must not reach the client without it.
                owner.frameHandler(_ -> {});
                onClose.accept(null);
            } else if (frame.isText() || frame.isBinary()) {
                client.send(new Frame(frame.isText(), frame.binaryData().getBytes()));
                if (client.isFull() && reading.isAutoRead()) {
                    reading.setAutoRead(false);
                    client.whenWritable(() -> reading.setAutoRead(true));
                }
            }
        });
        owner.exceptionHandler(_ -> {});
        owner.closeHandler(_ -> {
            Short code = owner.closeStatusCode();
            onClose.accept(code == null || code == WebSocketCloseStatus.ABNORMAL_CLOSURE.code() ? null : code);
        });
    }

    /** Returns null if the request may not be passed on. */
    static @Nullable Dialer dialerFor(HttpServerRequest request, @Nullable Neighbours neighbours) {
        if (neighbours == null || Forwarder.wasForwarded(request)) {
            return null;
        }
        WebSocketConnectOptions options = new WebSocketConnectOptions()
                .setURI(SessionLimits.PATH)
                .addSubProtocol(SessionLimits.SUBPROTOCOL)
                .addHeader(HttpHeaders.AUTHORIZATION, request.getHeader(HttpHeaders.AUTHORIZATION))
                .addHeader(Forwarder.FORWARDED, Forwarder.schemeOf(request));
        String traceparent = Traceparent.of(request);
        if (traceparent != null) {
            options.addHeader(Traceparent.HEADER, traceparent);
        }
        return partition -> neighbours.connect(partition, options);
    }

    void send(Frame frame) {
        long bytes = (long) frame.bytes().length + Socket.MESSAGE_BYTES;
        countInput.accept(bytes);
        // As bytes, so that the owner sees text that is not UTF-8 for what it is.
        WebSocketFrameType type = frame.text() ? WebSocketFrameType.TEXT : WebSocketFrameType.BINARY;
        owner.writeFrame(new WebSocketFrameImpl(type, Unpooled.wrappedBuffer(frame.bytes()), true))
                .onComplete(_ -> countInput.accept(-bytes));
    }

    /** What was sent before still arrives. */
    void close() {
        ((WebSocketInternal) owner).channelHandlerContext().channel().config().setAutoRead(true);
        var _ = owner.close();
    }
}
