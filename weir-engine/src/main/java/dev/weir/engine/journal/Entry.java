package dev.weir.engine.journal;

import dev.weir.engine.core.Cause;
import dev.weir.engine.core.Owner;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.agent.PositionalNames;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * One entry of a journal. A journal is a sequence of turns: an {@link Event}, the {@link Step}s that the agent's code
 * took because of it, and {@link Idle}. A crash may cut the last turn short. A stream's items are never in it, only their counts and digests. A digest of 0 is unknown.
 */
public sealed interface Entry {
    /** Something that happened to the agent. */
    sealed interface Event extends Entry {}

    /** Something that the agent's code did. */
    sealed interface Step extends Entry {}

    /** A note for retention and for people, which a replay passes over. After a crash it may be there twice. */
    sealed interface Remark extends Entry {}

    /** An event that belongs to one operation: a timer, an effect, a call to an agent or a fork. */
    sealed interface OperationEvent extends Event {
        long operation();
    }

    /** From here on, tasks are scheduled by this version of the rules. */
    record Started(int schedulingVersion) implements Event {}

    /** What {@code Snapshotted} gave under format 1. A replay may start here. */
    record Snapshot(long lastInvocation, long lastOperation, byte[] state) implements Event {}

    /** The agent's object is made from the snapshot before this, so that a checkpoint can replace that. */
    record Restored() implements Event {}

    /** A checkpoint, as its changes since the one before. Null stands for a whole one, which has a record of its own. */
    record Checkpointed(@Nullable Checkpoint changes) implements Remark {}

    /**
     * What an agent that could take no checkpoint had come to. A replay passes over all but the last.
     *
     * @param outputs the sum of the digests of all steps since the checkpoint, also those that format 1 left out
     * @param code the digest of the classes that it ran
     * @param fields the digests of the fields that have one
     */
    record Audited(int outputs, int code, Map<String, Integer> fields) implements Event, Remark {}

    /** What follows runs on another revision of the code. */
    record Revised(long lastInvocation, long revision) implements Event {}

    /** A method body starts, unless the call was withdrawn. */
    record Invoked(long invocation, String method, byte[] arguments, Cause cause) implements Event {
        /** Returns what stands for a call that is cancelled while it waits, so that its number is not used again. */
        public Invoked withdrawn() {
            return new Invoked(invocation, "", new byte[0], cause);
        }

        public boolean isWithdrawn() {
            return method.isEmpty();
        }
    }

    /** An input can be read up to {@code tail}, and has ended there if it has an ending. */
    record Arrived(StreamRef input, long tail, @Nullable Ending ending) implements Event {}

    /** An output was ended from outside. */
    record Cancelled(StreamRef output) implements Event {}

    /** The task that writes this output, or a body for its outcome, goes on after it has yielded. */
    record Resumed(StreamRef task) implements Event {}

    /** A method body has waited too long. */
    record TimedOut(StreamRef task) implements Event {}

    /** An attempt of an effect starts once this is durable. If it streams, its items follow {@code position}. */
    record Attempted(long operation, long position) implements OperationEvent {}

    /** An attempt failed, and the next is due at a time. */
    record Postponed(long operation, long dueMillis) implements OperationEvent {}

    /** An orderly stop broke an attempt off, so it does not count. */
    record Suspended(long operation) implements OperationEvent {}

    /** An operation has its outcome, in a form that its kind decides. */
    record Finished(long operation, byte[] outcome) implements OperationEvent {}

    /** The other side of a call with streams knows that the caller is done with them. */
    record Released(long operation) implements OperationEvent {}

    /** The streams of an operation were copied to and from those of a call at another agent. */
    record Linked(long operation, Owner agent, long call) implements Remark {}

    /** Stands where an operation finished whose outcome has been erased. No replay gets past it. */
    record Erased(long operation) implements OperationEvent {}

    /** The code asked for a value that a replay could not work out. */
    record Noted(Fact fact, byte[] value) implements Step {}

    /**
     * The code started an operation.
     *
     * @param memo what was settled then, such as its key or its due time
     * @param digest of a call's arguments, or of what an effect's action has captured
     */
    record Began(long operation, Kind kind, String target, byte[] memo, int digest) implements Step {
        /** A journal of format 1 spells the enum constants and cases in a called agent's id by position. */
        public boolean hasTarget(String other) {
            return target.equals(other)
                    || ((kind == Kind.CALL || kind == Kind.TRIGGER) && PositionalNames.mayBe(target, other));
        }
    }

    /** A task let its turn end at a rest point although items were waiting, so that a checkpoint could be taken. */
    record Yielded(StreamRef input) implements Step {}

    /** A call was cancelled whose code would not have come to another step. Its task threw here instead of going on. */
    record Aborted(long invocation) implements Step {}

    /** The code gave up an operation. */
    record Dropped(long operation) implements Step {}

    /** What can be noted. The order is stored. */
    enum Fact {
        TIME,
        CHANCE,
        CONFIG,
        PHANTOM_ID,
        /** The code passed a version guard. */
        PATCH,
        /** A value from another revision did not fit, and the code was told so. */
        MISFIT
    }

    /** What can be begun. The order is stored. */
    enum Kind {
        TIMER,
        EFFECT,
        STREAMING_EFFECT,
        CALL,
        TRIGGER,
        FORK
    }

    /** Items were read from an input or emitted to an output. Neighbouring entries of this kind have no order. */
    record Moved(StreamRef stream, long count, int digest) implements Step {
        /** Returns this together with more of the same stream. */
        public Moved plus(Moved more) {
            return new Moved(stream, count + more.count, digest == 0 || more.digest == 0 ? 0 : digest + more.digest);
        }
    }

    /** The code ended an output, or gave up an input. */
    record Ended(StreamRef stream, Ending.Kind kind) implements Step {}

    /** Every task waits. */
    record Idle() implements Step {}

    /** An invocation has no task left, and all its streams have ended. */
    record Done(long invocation) implements Remark {}

    /** The agent has nothing left to do, and no name under which it could be called. */
    record Spent() implements Remark {}
}
