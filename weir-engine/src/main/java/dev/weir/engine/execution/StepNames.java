package dev.weir.engine.execution;

import dev.weir.engine.core.In;
import dev.weir.engine.journal.Divergence;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import java.util.function.Function;

/** Puts a failed replay into words. */
final class StepNames {
    private StepNames() {}

    static String explain(Divergence divergence, Function<StreamRef, String> streams) {
        return "its code no longer does what its journal holds. At step " + divergence.step() + " it was recorded to "
                + name(divergence.recorded(), streams) + ", but attempted to " + name(divergence.attempted(), streams)
                + ". Run the code that wrote the journal, and keep clocks, randomness and I/O out of agent code";
    }

    private static String name(Entry entry, Function<StreamRef, String> streams) {
        return switch (entry) {
            case Entry.Moved(StreamRef stream, long count) ->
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
            case Entry.Idle _, Entry.Event _, Entry.Remark _ -> "wait";
        };
    }
}
