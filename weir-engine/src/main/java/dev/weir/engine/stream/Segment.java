package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;

/** A stretch of a forked stream that is stored under another stream's id, from the previous segment up to a position. */
public record Segment(StreamId stream, long upTo) {
    static void write(Out out, Segment segment) {
        Owner.write(out, segment.stream.owner());
        StreamRef.write(out, segment.stream.ref());
        out.number(segment.upTo);
    }

    static Segment read(In in) {
        return new Segment(new StreamId(Owner.read(in), StreamRef.read(in)), in.number());
    }
}
