package dev.weir.server.http;

import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.ProtocolException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The headers of a request that may create a stream, a session or a fork. */
final class CreationHeaders {
    private CreationHeaders() {}

    static @Nullable Expiry expiry(Exchange exchange) {
        return Expiry.parse(
                exchange.oneHeader(Headers.STREAM_TTL), exchange.oneHeader(Headers.STREAM_EXPIRES_AT), Instant.now());
    }

    /** Returns the path of the stream to fork, or null if the request is not for a fork. */
    static @Nullable String forkSource(Exchange exchange) {
        String source = exchange.oneLongHeader(Headers.STREAM_FORKED_FROM);
        if (source == null
                && (exchange.oneHeader(Headers.STREAM_FORK_OFFSET) != null
                        || exchange.oneHeader(Headers.STREAM_FORK_SUB_OFFSET) != null)) {
            throw ProtocolException.malformed(
                    "A fork's offset needs Stream-Forked-From. Add it, with the source's path.");
        }
        if (source != null && (!source.startsWith("/") || source.contains("?"))) {
            throw ProtocolException.malformed(
                    "Stream-Forked-From is the source's path alone, with no host and no query.");
        }
        return source;
    }

    static ForkPoint forkPoint(Exchange exchange) {
        return ForkPoint.parse(
                exchange.oneHeader(Headers.STREAM_FORK_OFFSET), exchange.oneHeader(Headers.STREAM_FORK_SUB_OFFSET));
    }
}
