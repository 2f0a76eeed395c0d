package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;

/**
 * Names a stream among those of one owner.
 *
 * @param index 0 for the invocation's outcome, odd for its inputs, even for its outputs
 */
public record StreamRef(long invocation, int index) {
    public static StreamRef outcomeOf(long invocation) {
        return new StreamRef(invocation, 0);
    }

    public static void write(Out out, StreamRef ref) {
        out.number(ref.invocation).number(ref.index);
    }

    public static StreamRef read(In in) {
        return new StreamRef(in.number(), (int) in.number());
    }

    public boolean isInput() {
        return index % 2 == 1;
    }

    public boolean isOutcome() {
        return index == 0;
    }
}
