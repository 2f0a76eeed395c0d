package dev.weir.protocol.streams;

import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * The part of a stream that one response or one SSE event carries.
 *
 * @param body a JSON array of the items, or the bytes
 * @param upToDate whether the page reaches the stream's tail
 * @param ending how the stream ended, if it has and the page reaches its tail
 * @param runs those of the stream, which give the page's positions their offsets
 */
public record Page(
        long from,
        long to,
        byte[] body,
        boolean upToDate,
        @Nullable Ending ending,
        Runs runs) {
    /** Returns the page of a reader that is at the tail of an open stream. */
    public static Page empty(long tail, Runs runs) {
        return new Page(tail, tail, new byte[0], true, null, runs);
    }

    public Offset next() {
        return runs.offsetAt(to);
    }

    /**
     * Whether the stream fails at the end of this page. The base protocol has no word for that, so its clients are told
     * neither that the stream is closed nor that they are up to date. They read on, and are refused.
     */
    public boolean endsInFailure() {
        return ending != null && ending.isFailure();
    }

    public boolean isEmpty() {
        return from == to;
    }

    /** Returns the entity tag, which changes when the stream ends so that a 304 cannot hide that. */
    public String entityTag(String streamIdentity) {
        String end = ending == null
                ? ""
                : ":"
                        + (ending.isFailure()
                                ? ending.code()
                                : ending.kind().name().toLowerCase(Locale.ROOT));
        return "\"" + streamIdentity + ":" + runs.offsetAt(from).text() + ":" + next().text() + end + "\"";
    }
}
