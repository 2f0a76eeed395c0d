package dev.weir.engine.journal;

import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a journal. A journal is a sequence of turns: an {@link Event}, the {@link Step}s that the agent's code
 * took because of it, and {@link Idle}. A crash may cut the last turn short. Items are never in it, only their counts.
 */
public sealed interface Entry {
    /** Something that happened to the agent. */
    sealed interface Event extends Entry {}

    /** Something that the agent's code did. */
    sealed interface Step extends Entry {}

    /** From here on, tasks are scheduled by this version of the rules. */
    record Started(int schedulingVersion) implements Event {}

    /** A method body starts. */
    record Invoked(long invocation, String method, byte[] arguments) implements Event {}

    /** An input can be read up to {@code tail}, and has ended there if it has an ending. */
    record Arrived(StreamRef input, long tail, @Nullable Ending ending) implements Event {}

    /** An output was ended from outside. */
    record Cancelled(StreamRef output) implements Event {}

    /** The task that writes this output, or a body for its outcome, goes on after it has yielded. */
    record Resumed(StreamRef task) implements Event {}

    /** A method body has waited too long. */
    record TimedOut(StreamRef task) implements Event {}

    /** Items were read from an input or emitted to an output. Neighbouring entries of this kind have no order. */
    record Moved(StreamRef stream, long count) implements Step {}

    /** The code ended an output, or gave up an input. */
    record Ended(StreamRef stream, Ending.Kind kind) implements Step {}

    /** Every task waits. */
    record Idle() implements Step {}
}
