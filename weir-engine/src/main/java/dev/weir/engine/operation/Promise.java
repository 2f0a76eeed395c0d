package dev.weir.engine.operation;

import dev.weir.api.AgentCallException;
import dev.weir.api.Pending;
import dev.weir.api.StreamFailedException;
import dev.weir.engine.core.In;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.task.Task;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The result of an operation, as the code waits for it. Guarded by the partition's lock, except for the value. */
final class Promise<T> implements Pending<T> {
    private final Operation operation;
    private final Task.Wait wait;
    private final Function<In, T> reader;
    private final Runnable onCancel;
    final List<Race> races = new ArrayList<>(1);
    private @Nullable Task starter;
    private byte @Nullable [] outcome;

    /** Its place among all that the agent has seen done, from 1; 0 until then. */
    private long doneAs;

    /** Touched only by the task that has the turn. */
    private @Nullable T value;

    /** The reader runs as a task, and throws if the outcome is a failure. */
    Promise(Operation operation, Task.Wait wait, Function<In, T> reader, Runnable onCancel) {
        this.operation = operation;
        this.wait = wait;
        this.reader = reader;
        this.onCancel = onCancel;
    }

    void startedBy(Task task) {
        starter = task;
    }

    void fulfil(byte[] recorded) {
        outcome = recorded;
        settle(operation.turns.scheduler()::resume);
    }

    private void settle(Consumer<Task> wake) {
        doneAs = operation.operations.nextDone();
        starter = null;
        races.sort(Comparator.comparingLong(Race::waitsAs));
        races.forEach(race -> wake.accept(race.learn(this)));
        races.clear();
    }

    boolean isSettled() {
        return doneAs > 0;
    }

    long doneAs() {
        return doneAs;
    }

    long nextWait() {
        return operation.operations.nextWait();
    }

    Entry.Kind kind() {
        return operation.kind;
    }

    boolean isBounded() {
        return wait == Task.Wait.BOUNDED;
    }

    void cancelIfStartedBy(Task task) {
        if (task.equals(starter)) {
            cancelLocked();
        }
    }

    RuntimeException timeout() {
        String message = "The method waited too long for " + operation + " while holding up the agent.";
        return operation.kind == Entry.Kind.CALL
                ? new AgentCallException(
                        AgentCallException.Reason.TIMED_OUT,
                        message
                                + " If two agents await each other, make one call a trigger. To wait for longer, call from a"
                                + " stream that the method returns.")
                : new StreamFailedException(
                        message + " To wait for longer, do so in a stream that the method returns.");
    }

    boolean belongsTo(Operations operations) {
        return operation.operations.equals(operations);
    }

    @Override
    public T await() {
        var _ = Race.first(operation.turns, List.of(this), _ -> false);
        if (value == null) {
            if (outcome == null) {
                throw new CancellationException("The wait for " + operation + " was cancelled");
            }
            value = reader.apply(new In(outcome));
            outcome = null;
        }
        return value;
    }

    @Override
    public boolean isDone() {
        // Asking costs something, so that a task which polls yields and lets the outcome in.
        return operation.operations.step(task -> {
            if (!isSettled()) {
                task.spoilPrologue("it polled " + operation + " before its first read. Wait for it with Durable.first");
            }
            return isSettled();
        });
    }

    @Override
    public void cancel() {
        operation.turns.call(_ -> {
            cancelLocked();
            return true;
        });
    }

    void cancelLocked() {
        if (!isSettled()) {
            operation.turns.history().take(new Entry.Dropped(operation.number));
            settle(operation.turns.scheduler()::wake);
            onCancel.run();
        }
    }
}
