package dev.weir.server.http;

import dev.weir.protocol.streams.Cursors;
import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.ProtocolException;
import dev.weir.protocol.streams.SseEvents;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The query of a read.
 *
 * @param from where to read from, or null for {@code now}
 * @param sawEnding whether an EventSource is reconnecting after the stream's last event
 */
record ReadQuery(Mode mode, @Nullable Offset from, @Nullable String cursor, boolean sawEnding) {
    enum Mode {
        CATCH_UP,
        LONG_POLL,
        SSE
    }

    static ReadQuery of(Exchange exchange, boolean liveNeedsOffset) {
        Mode mode = switch (exchange.oneQuery("live")) {
            case null -> Mode.CATCH_UP;
            case "long-poll" -> Mode.LONG_POLL;
            case "sse" -> Mode.SSE;
            default -> throw ProtocolException.malformed("live is unknown. Use long-poll or sse, or leave it out.");
        };
        String cursor = exchange.oneQuery("cursor");
        String lastEvent = mode == Mode.SSE ? exchange.oneHeader(Headers.LAST_EVENT_ID) : null;
        if (lastEvent != null && !lastEvent.isEmpty()) {
            // An EventSource reconnects to the URL that it began with, so the header is newer than the query.
            return new ReadQuery(mode, SseEvents.offsetOf(lastEvent), cursor, SseEvents.isFinalId(lastEvent));
        }
        String offset = exchange.oneQuery("offset");
        if (offset == null && mode != Mode.CATCH_UP && liveNeedsOffset) {
            throw ProtocolException.malformed("A live read needs an offset. Add offset=-1 or offset=now.");
        }
        Offset from = "now".equals(offset) ? null : Offset.parse(Objects.requireNonNullElse(offset, "-1"));
        return new ReadQuery(mode, from, cursor, false);
    }

    long nextCursor() {
        return Cursors.next(System.currentTimeMillis(), cursor, ThreadLocalRandom.current());
    }
}
