package dev.weir.protocol.streams;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The part of a stream that one response or one SSE event carries.
 *
 * @param body a JSON array of the items, or the bytes
 * @param upToDate whether the page reaches the stream's tail
 * @param ending how the stream ended, if it has and the page reaches its tail
 */
public record Page(
        long from,
        long to,
        byte[] body,
        boolean upToDate,
        @Nullable Ending ending) {
    public boolean isEmpty() {
        return from == to;
    }

    /** Returns the entity tag, which changes when the stream ends so that a 304 cannot hide that. */
    public String entityTag(String streamIdentity) {
        String end = ending == null ? "" : ":" + ending.kind().name().toLowerCase(Locale.ROOT);
        return "\"" + streamIdentity + ":" + Offsets.format(from) + ":" + Offsets.format(to) + end + "\"";
    }
}
