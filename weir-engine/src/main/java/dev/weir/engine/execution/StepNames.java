package dev.weir.engine.execution;

import dev.weir.engine.core.In;
import dev.weir.engine.journal.Divergence;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Fault;
import dev.weir.protocol.streams.Ending;
import java.util.function.Function;
import java.util.regex.Pattern;

/** Puts a failed replay into words. */
public final class StepNames {
    private static final String ADVICE = ". Run the code that wrote the journal";

    private StepNames() {}

    /** Leaves out what is no help to an agent that still runs on its own code. */
    public static String withoutAdvice(String explanation) {
        return explanation.split(Pattern.quote(ADVICE), 2)[0];
    }

    static Fault explain(Divergence divergence, boolean isOfFormat1, Function<StreamRef, String> streams) {
        Entry attempted = divergence.attempted();
        if (attempted == null) {
            Fault fault =
                    otherValues("at step " + divergence.step() + " " + otherValue(divergence.recorded(), streams));
            return isOfFormat1
                    ? new Fault(
                            fault.getMessage()
                                    + ". Its data is of format 1, so an earlier change of its code may be the cause. An embedding program"
                                    + " accepts that for all agents with acceptFormat1Changes",
                            null)
                    : fault;
        }
        return new Fault(
                "its code no longer does what its journal holds. At step " + divergence.step() + " it was recorded to "
                        + name(divergence.recorded(), streams) + ", but attempted to " + name(attempted, streams)
                        + ADVICE + ", and keep clocks, randomness and I/O out of agent code",
                null);
    }

    static Fault otherValues(String where) {
        return new Fault(
                "its code would change its past: " + where + ADVICE + " until the agent has a"
                        + " checkpoint, or take the new values on purpose with 'weir agent resume --accept'",
                null);
    }

    private static String otherValue(Entry recorded, Function<StreamRef, String> streams) {
        return switch (recorded) {
            case Entry.Moved moved
            when moved.stream().isOutcome() -> streams.apply(moved.stream()) + " has another value";
            case Entry.Moved moved -> "it emits other items to " + streams.apply(moved.stream());
            default -> "it hands over other values to " + name(recorded, streams);
        };
    }

    private static String name(Entry entry, Function<StreamRef, String> streams) {
        return switch (entry) {
            case Entry.Moved(StreamRef stream, long count, int _) ->
                (stream.isInput() ? "read " : "emit ")
                        + count
                        + (count == 1 ? " item" : " items")
                        + (stream.isInput() ? " from " : " to ")
                        + streams.apply(stream);
            case Entry.Ended(StreamRef stream, Ending.Kind kind) ->
                switch (kind) {
                            case COMPLETED -> "complete ";
                            case FAILED -> "fail ";
                            case CANCELLED -> "cancel ";
                        }
                        + streams.apply(stream);
            case Entry.Noted noted ->
                switch (noted.fact()) {
                    case TIME -> "read the clock";
                    case CHANCE -> "draw a random value";
                    case CONFIG -> "read its configuration";
                    case PHANTOM_ID -> "read its phantom id";
                    case PATCH -> "pass the guard " + new In(noted.value()).text();
                    case MISFIT -> "refuse a value";
                };
            case Entry.Began began ->
                switch (began.kind()) {
                            case TIMER -> "start a timer";
                            case EFFECT -> "run the effect ";
                            case STREAMING_EFFECT -> "stream from the effect ";
                            case CALL -> "call ";
                            case TRIGGER -> "trigger ";
                            case FORK -> "fork itself";
                        }
                        + began.target();
            case Entry.Dropped _ -> "cancel a timer, an effect or a call";
            case Entry.Aborted(long call) -> "go on with call " + call;
            case Entry.Yielded _, Entry.Idle _, Entry.Event _, Entry.Remark _ -> "wait";
        };
    }
}
