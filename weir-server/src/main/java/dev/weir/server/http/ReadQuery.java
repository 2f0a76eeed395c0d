package dev.weir.server.http;

import dev.weir.protocol.streams.Cursors;
import dev.weir.protocol.streams.Offsets;
import dev.weir.protocol.streams.ProtocolException;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/**
 * The query of a read.
 *
 * @param from the position to read from, or null for {@code now}
 */
record ReadQuery(Mode mode, @Nullable Long from, @Nullable String cursor) {
    enum Mode {
        CATCH_UP,
        LONG_POLL,
        SSE
    }

    static ReadQuery of(Exchange exchange) {
        Mode mode = switch (exchange.oneQuery("live")) {
            case null -> Mode.CATCH_UP;
            case "long-poll" -> Mode.LONG_POLL;
            case "sse" -> Mode.SSE;
            default -> throw ProtocolException.malformed("live is unknown. Use long-poll or sse, or leave it out.");
        };
        String offset = Objects.requireNonNullElse(exchange.oneQuery("offset"), "-1");
        return new ReadQuery(mode, offset.equals("now") ? null : Offsets.parse(offset), exchange.oneQuery("cursor"));
    }

    long nextCursor() {
        return Cursors.next(System.currentTimeMillis(), cursor, ThreadLocalRandom.current());
    }
}
