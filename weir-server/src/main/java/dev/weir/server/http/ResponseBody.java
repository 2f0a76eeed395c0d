package dev.weir.server.http;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelHandlerContext;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import io.vertx.core.internal.buffer.BufferInternal;
import org.jspecify.annotations.Nullable;

/**
 * Hands a response's content to the socket a slice at a time, so that a slow client's progress can be told from a
 * stall. Confined to the connection's event loop.
 */
final class ResponseBody {
    private static final int SLICE_BYTES = 256 * 1024;

    private final Exchange exchange;
    private final Connections.Watched connection;
    private int slicesPending;
    private boolean hasWritten;
    private long deadlineMillis;

    ResponseBody(Exchange exchange, Connections.Watched connection) {
        this.exchange = exchange;
        this.connection = connection;
    }

    /** Readies the response for a body whose length is not known. HTTP/1.0 can end one only with its connection. */
    void beginUnsized() {
        exchange.response().setChunked(true);
        if (exchange.request().version() == HttpVersion.HTTP_1_0) {
            exchange.whenReleased(connection::abort);
        }
    }

    /** Sends the rest of the response. */
    void end(ByteBuf content) {
        if (content.readableBytes() > SLICE_BYTES
                && !exchange.response().isChunked()
                && !exchange.response().headWritten()) {
            exchange.response().putHeader(HttpHeaders.CONTENT_LENGTH, Integer.toString(content.readableBytes()));
        }
        send(content, 0, null);
    }

    /** Sends part of a chunked response, and goes on once the socket has taken it. */
    void write(byte[] content, Runnable next) {
        write(Unpooled.wrappedBuffer(content), next);
    }

    void write(ByteBuf content, Runnable next) {
        send(content, 0, next);
    }

    /**
     * Like {@link #write}, for a small part that many responses share. It goes past Vert.x and the encoder as it is, which takes a
     * third less time. That keeps the order only once the head and every earlier part have gone to the socket.
     */
    void write(SharedChunk chunk, Runnable next) {
        ChannelHandlerContext socket =
                exchange.request().version() == HttpVersion.HTTP_1_1 ? connection.encoder() : null;
        if (socket == null || !hasWritten || !isFlushed() || chunk.content().length > SharedChunk.BYTES_MAX) {
            write(chunk.content(), next);
        } else if (!exchange.isOver()) {
            beginSlice();
            var _ = socket.writeAndFlush(chunk.framed(socket.alloc()))
                    .addListener(written -> exchange.onContext(
                            () -> endSlice(written.isSuccess() ? () -> exchange.guard(next) : null)));
        }
    }

    private void beginSlice() {
        if (slicesPending++ == 0) {
            deadlineMillis = Connections.nowMillis() + exchange.stallMillis();
        }
    }

    private void endSlice(@Nullable Runnable next) {
        hasWritten = true;
        if (--slicesPending > 0) {
            deadlineMillis = Connections.nowMillis() + exchange.stallMillis();
        }
        if (next != null) {
            next.run();
        }
        exchange.releaseIfDone();
    }

    private void send(ByteBuf content, int from, @Nullable Runnable next) {
        if (exchange.isOver()) {
            return;
        }
        int length = Math.min(SLICE_BYTES, content.readableBytes() - from);
        boolean more = from + length < content.readableBytes();
        Buffer slice = BufferInternal.buffer(from == 0 && !more ? content : content.slice(from, length));
        // Not a direct call, which would recurse for as long as the socket keeps up.
        Runnable onward = more
                ? () -> exchange.later(() -> send(content, from + length, next))
                : next == null ? null : () -> exchange.guard(next);
        beginSlice();
        HttpServerResponse response = exchange.response();
        (onward != null ? response.write(slice) : response.end(slice))
                .onComplete(written -> endSlice(written.succeeded() ? onward : null));
    }

    boolean isFlushed() {
        return slicesPending == 0;
    }

    boolean isOverdue(long nowMillis) {
        return slicesPending > 0 && nowMillis >= deadlineMillis;
    }
}
