package dev.weir.server.http;

import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Cursors;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.SseEvents;
import dev.weir.protocol.streams.TextSeams;
import io.vertx.core.buffer.Buffer;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Follows a stream for one SSE client. The next page is read only when the last has gone to the socket, so a client that
 * does not read holds one page. Confined to the connection's event loop.
 */
final class SseResponse {
    private static final int PAGE_BYTES = 16 * 1024;

    private final Exchange exchange;
    private final StreamReader reader;
    private final Duration keepAlive;
    private final boolean base64;
    private final @Nullable TextSeams seams;
    private final long firstCursor;
    private boolean writing;

    SseResponse(Exchange exchange, StreamReader reader, ReadQuery query, Duration keepAlive) {
        this.exchange = exchange;
        this.reader = reader;
        this.keepAlive = keepAlive;
        this.base64 = !MediaTypes.isText(reader.contentType());
        this.seams = base64 || MediaTypes.isJson(reader.contentType()) ? null : new TextSeams();
        this.firstCursor = query.nextCursor();
    }

    /** The first page is read before the headers are sent, so that a bad offset still gets its status. */
    void start(long from, boolean sawEnding) {
        exchange.then(reader.read(from, PAGE_BYTES), page -> {
            exchange.response().putHeader(Headers.CACHE_CONTROL, "private, no-cache, no-store");
            if (sawEnding && page.isEmpty() && page.ending() != null) {
                // Any other answer has an EventSource reconnect for ever.
                Headers.position(exchange.response(), page.to(), page.ending());
                exchange.end(204);
                return;
            }
            exchange.response()
                    .setChunked(true)
                    .putHeader(Headers.CONTENT_TYPE, "text/event-stream")
                    .putHeader("X-Accel-Buffering", "no");
            if (base64) {
                exchange.response().putHeader(Headers.STREAM_SSE_DATA_ENCODING, "base64");
            }
            exchange.every(keepAlive, () -> {
                if (!writing) {
                    exchange.write(Buffer.buffer(SseEvents.keepAlive()), () -> {});
                }
            });
            send(page);
        });
    }

    private void send(Page page) {
        long cursor = Math.max(firstCursor, Cursors.at(System.currentTimeMillis()));
        byte[] events = SseEvents.encode(seams == null ? page : seams.mend(page), base64, cursor);
        if (page.ending() != null) {
            exchange.end(200, events);
            return;
        }
        long next = page.to();
        writing = true;
        exchange.write(Buffer.buffer(events), () -> {
            writing = false;
            exchange.then(reader.await(next, PAGE_BYTES), this::send);
        });
    }
}
