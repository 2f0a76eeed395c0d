package dev.weir.server.http;

import io.netty.buffer.ByteBuf;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.internal.buffer.BufferInternal;
import org.jspecify.annotations.Nullable;

/**
 * Hands a response's content to the socket a slice at a time, so that a slow client's progress can be told from a
 * stall. Confined to the connection's event loop.
 */
final class ResponseBody {
    private static final int SLICE_BYTES = 256 * 1024;

    private final Exchange exchange;
    private int slicesPending;
    private long deadlineMillis;

    ResponseBody(Exchange exchange) {
        this.exchange = exchange;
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
    void write(ByteBuf content, Runnable next) {
        send(content, 0, next);
    }

    private void send(ByteBuf content, int from, @Nullable Runnable next) {
        if (exchange.isOver()) {
            return;
        }
        int length = Math.min(SLICE_BYTES, content.readableBytes() - from);
        boolean more = from + length < content.readableBytes();
        Buffer slice = BufferInternal.buffer(from == 0 && !more ? content : content.slice(from, length));
        if (slicesPending++ == 0) {
            deadlineMillis = Connections.nowMillis() + exchange.stallMillis();
        }
        HttpServerResponse response = exchange.response();
        (more || next != null ? response.write(slice) : response.end(slice)).onComplete(written -> {
            slicesPending--;
            deadlineMillis = Connections.nowMillis() + exchange.stallMillis();
            if (written.succeeded() && more) {
                // Not a direct call, which would recurse for as long as the socket keeps up.
                exchange.later(() -> send(content, from + length, next));
            } else if (written.succeeded() && next != null) {
                exchange.guard(next);
            }
            exchange.releaseIfDone();
        });
    }

    boolean isFlushed() {
        return slicesPending == 0;
    }

    boolean isOverdue(long nowMillis) {
        return slicesPending > 0 && nowMillis >= deadlineMillis;
    }
}
