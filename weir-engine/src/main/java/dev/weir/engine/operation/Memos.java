package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.Turns;
import java.util.OptionalLong;

/** The part of the memo of an effect or an awaited call that says which of the agent's calls began it. */
public final class Memos {
    /** It follows a key and an owner. */
    private static final int OFFSET = 32;

    private Memos() {}

    /** Runs in the step that begins the operation. */
    static void writeCall(Out memo, Turns turns) {
        memo.number(
                requireNonNull(turns.scheduler().running()).scope().activity().call());
    }

    /** Empty for other kinds, and for what format 1 wrote. */
    public static OptionalLong callOf(Entry.Began began) {
        return switch (began.kind()) {
            case EFFECT, STREAMING_EFFECT, CALL ->
                began.memo().length > OFFSET
                        ? OptionalLong.of(new In(began.memo(), OFFSET).number())
                        : OptionalLong.empty();
            case TIMER, TRIGGER, FORK -> OptionalLong.empty();
        };
    }
}
