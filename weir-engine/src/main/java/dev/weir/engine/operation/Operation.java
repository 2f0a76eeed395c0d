package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.EventSource;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Activity;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Prologue;
import dev.weir.engine.task.Task;
import org.jspecify.annotations.Nullable;

/**
 * Something that the code began and that goes on outside its turn. Guarded by the partition's lock.
 *
 * <p>Its state changes in steps and in {@link #deliver}, which a replay repeats. It acts on the world only in {@link
 * #event}, which a replay never calls: so the same code starts it afresh and picks it up after a crash.
 */
abstract class Operation implements EventSource {
    final Operations operations;
    final Turns turns;
    final long number;
    final Entry.Kind kind;
    final String target;
    private @Nullable Activity activity;

    /** What records its outcome, if it was begun in a prologue. */
    @Nullable
    Prologue prologue;

    /** Whether it was begun by this run, and not replayed or restored. */
    boolean isNew;

    Operation(Operations operations, Entry.Kind kind, String target) {
        this(operations, operations.nextNumber(), kind, target);
    }

    Operation(Operations operations, long number, Entry.Kind kind, String target) {
        this.operations = operations;
        this.turns = operations.turns;
        this.number = number;
        this.kind = kind;
        this.target = target;
    }

    void beganIn(Activity invocation) {
        activity = invocation;
    }

    /** Returns the invocation that began it. */
    final Activity activity() {
        return requireNonNull(activity);
    }

    /** Whether it acts on anything but its own agent. */
    boolean reachesOutside() {
        return true;
    }

    /** Settles what has to be the same in every replay, in at least one byte. */
    abstract void writeMemo(Out out);

    /** Runs as the task that begins it. Returns a digest of what the code hands over, or 0. */
    int digest() {
        return 0;
    }

    /** Called in the step that begins it, with the memo as it was first written. */
    abstract void began(In memo, Task task);

    abstract void deliver(Entry.OperationEvent event);

    /** Stops whatever it does outside the agent. Late outcomes are ignored. */
    void stop() {}

    /** Whether it needs its agent in memory, which waiting for a timer does not. */
    boolean isActive() {
        return true;
    }

    /** Whether a checkpoint can be taken while it is unfinished, provided that no task waits for it. */
    boolean allowsCheckpoint() {
        return false;
    }

    boolean hasStreams() {
        return false;
    }

    /** Whether the task has to wait before it may begin this. */
    boolean lacksRoom() {
        return false;
    }

    final Fault unexpected(Entry.OperationEvent event) {
        return new Fault(
                "its journal has " + event.getClass().getSimpleName() + " for " + this + ", which cannot be", null);
    }

    @Override
    public final String toString() {
        return switch (kind) {
            case TIMER -> "a timer";
            case EFFECT, STREAMING_EFFECT -> "the effect " + target;
            case CALL, TRIGGER -> "the call to " + target;
            case FORK -> "a fork";
        };
    }
}
