package dev.weir.server.http;

import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Cursors;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.SseEvents;
import dev.weir.protocol.streams.TextSeams;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Follows a stream for one SSE client. The next page is read only when the last has gone to the socket, so a client that
 * does not read holds one page. Confined to the connection's event loop.
 */
final class SseResponse implements Broadcasts.Member {

    private final Exchange exchange;
    private final StreamReader reader;
    private final PageMemory memory;
    private final boolean sawEnding;
    private final boolean base64;
    private final @Nullable TextSeams seams;
    private final long firstCursor;
    private final Broadcasts broadcasts;
    private Broadcasts.@Nullable Group group;
    private boolean writing;
    private long admittedBytes;

    SseResponse(
            Exchange exchange,
            StreamReader reader,
            ReadQuery query,
            PageMemory memory,
            Broadcasts broadcasts,
            boolean plain) {
        this.broadcasts = broadcasts;
        this.exchange = exchange;
        this.reader = reader;
        this.memory = memory;
        this.sawEnding = query.sawEnding();
        this.base64 = !(plain ? MediaTypes.isText(reader.contentType()) : MediaTypes.isJson(reader.contentType()));
        this.seams = base64 || MediaTypes.isJson(reader.contentType()) ? null : new TextSeams();
        this.firstCursor = query.nextCursor();
    }

    /** The first page is read before the headers are sent, so that a bad offset still gets its status. */
    void start(long from, Duration keepAlive) {
        exchange.whenReleased(this::giveBack);
        exchange.whenOver(() -> {
            if (group != null) {
                group.leave(this);
            }
        });
        exchange.then(reader.read(from, PageMemory.LEAN_BYTES), page -> {
            if (exchange.isOver()) {
                return;
            }
            // An EventSource shows its page no status, so it gets the failure as an event first.
            if (sawEnding || !Errors.isEventSource(exchange)) {
                ReadHandler.refuseAtFailure(exchange, page);
            }
            admit(page);
            exchange.response().putHeader(Headers.CACHE_CONTROL, "private, no-cache, no-store");
            if (sawEnding && page.isEmpty() && page.ending() != null) {
                // Any other answer has an EventSource reconnect for ever.
                Headers.position(exchange.response(), page.next(), page.ending());
                exchange.end(204);
                return;
            }
            exchange.endOrderlyOnFailure(!Errors.mayNotReconnect(exchange));
            exchange.response()
                    .setChunked(true)
                    .putHeader(Headers.CONTENT_TYPE, "text/event-stream")
                    .putHeader("X-Accel-Buffering", "no");
            if (base64) {
                exchange.response().putHeader(Headers.STREAM_SSE_DATA_ENCODING, "base64");
            }
            exchange.every(keepAlive, () -> {
                if (!writing) {
                    exchange.out().write(SseEvents.keepAlive(), () -> {});
                }
            });
            try (Broadcasts.Delivery first = new Broadcasts.Delivery(page)) {
                send(first);
            }
        });
    }

    @Override
    public void deliver(Broadcasts.Delivery delivery) {
        if (!exchange.isOver()) {
            exchange.guard(() -> {
                admit(delivery.page);
                send(delivery);
            });
        }
    }

    @Override
    public void fail(Throwable failure) {
        exchange.fail(failure);
    }

    private void send(Broadcasts.Delivery delivery) {
        Page page = delivery.page;
        long cursor = Math.max(firstCursor, Cursors.at(System.currentTimeMillis()));
        Page mended = seams == null ? page : seams.mend(page);
        if (mended.from() == page.from() && mended.to() == page.to()) {
            send(page, delivery.events(base64, cursor));
        } else {
            try (SharedChunk own = new SharedChunk(SseEvents.encode(mended, base64, cursor))) {
                send(page, own);
            }
        }
    }

    private void send(Page page, SharedChunk events) {
        // No keep-alive may come between the slices of an event.
        writing = true;
        if (page.endsInFailure() && Errors.mayNotReconnect(exchange)) {
            exchange.out().write(events, exchange::abort);
            return;
        }
        if (page.ending() != null) {
            exchange.end(200, events.content());
            return;
        }
        long next = page.to();
        exchange.out().write(events, () -> {
            writing = false;
            giveBack();
            if (!exchange.isOver()) {
                group = broadcasts.join(reader, next, this);
            }
        });
    }

    private void admit(Page page) {
        admittedBytes = memory.admit(page.body().length, PageMemory.LEAN_BYTES);
    }

    private void giveBack() {
        memory.giveBack(admittedBytes);
        admittedBytes = 0;
    }
}
