package dev.weir.server.http;

import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Cursors;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.SseEvents;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;

/**
 * Follows a stream for one SSE client. The next page is read only when the last has gone to the socket, so a client that
 * does not read holds one page. Confined to the connection's event loop.
 */
final class SseResponse {
    private static final int PAGE_BYTES = 32 * 1024;

    private final Exchange exchange;
    private final StreamReader reader;
    private final boolean base64;
    private final long firstCursor;

    SseResponse(Exchange exchange, StreamReader reader, ReadQuery query) {
        this.exchange = exchange;
        this.reader = reader;
        this.base64 = !MediaTypes.isText(reader.contentType());
        this.firstCursor = query.nextCursor();
    }

    /** The first page is read before the headers are sent, so that a bad offset still gets its status. */
    void start(long from) {
        exchange.then(reader.read(from, PAGE_BYTES), page -> {
            HttpServerResponse response = exchange.response()
                    .setChunked(true)
                    .putHeader(Headers.CONTENT_TYPE, "text/event-stream")
                    .putHeader(Headers.CACHE_CONTROL, "private, no-cache, no-store")
                    .putHeader("X-Accel-Buffering", "no");
            if (base64) {
                response.putHeader(Headers.STREAM_SSE_DATA_ENCODING, "base64");
            }
            send(page);
        });
    }

    private void send(Page page) {
        if (exchange.isOver()) {
            return;
        }
        long cursor = Math.max(firstCursor, Cursors.at(System.currentTimeMillis()));
        Buffer events = Buffer.buffer(SseEvents.encode(page, base64, cursor));
        long next = page.to();
        if (page.ending() != null) {
            exchange.response().end(events);
        } else {
            exchange.response().write(events).onSuccess(_ -> exchange.then(reader.await(next, PAGE_BYTES), this::send));
        }
    }
}
