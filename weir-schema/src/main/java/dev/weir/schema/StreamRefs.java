package dev.weir.schema;

import dev.weir.api.AgentStream;

/** Gives numbers to the streams inside a value, which is written with {@code {"$stream":N}} in their places. */
public interface StreamRefs {
    /** Takes over a stream and returns its number. Streams are met in the order of fields and elements. */
    int export(AgentStream<?> stream, Binding element);

    /** Returns the stream that has a number. */
    AgentStream<?> open(int ref, Binding element);
}
