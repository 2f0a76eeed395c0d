package dev.weir.engine.operation;

import dev.weir.api.AgentCallException;
import dev.weir.api.Pending;
import dev.weir.api.StreamFailedException;
import dev.weir.engine.core.In;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Task;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The result of an operation, as the code waits for it. Guarded by the partition's lock, except for the value. */
final class Promise<T> implements Pending<T> {
    private final Operation operation;
    private final Task.Wait wait;
    private final Function<In, T> reader;
    private final Runnable onCancel;
    private final Set<Task> waiting = new LinkedHashSet<>();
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
        waiting.forEach(wake);
        waiting.clear();
    }

    boolean isSettled() {
        return doneAs > 0;
    }

    /** Runs as a task. If its wait is broken off, what it started itself is cancelled, since nobody else would. */
    static int awaitFirst(Turns turns, List<Promise<?>> promises, Predicate<Task> givesUp) {
        int first = awaitAny(turns, promises, givesUp);
        if (first >= 0 && promises.get(first).operation.kind == Entry.Kind.TIMER) {
            turns.awaitRoom();
        }
        return first;
    }

    private static int awaitAny(Turns turns, List<Promise<?>> promises, Predicate<Task> givesUp) {
        Task[] waiter = new Task[1];
        try {
            return turns.<Integer>callInterruptibly(promises.getFirst()::timeout, task -> {
                waiter[0] = task;
                int first = indexOfFirst(promises);
                if (first >= 0 || givesUp.test(task)) {
                    promises.forEach(promise -> promise.waiting.remove(task));
                    return first;
                }
                promises.forEach(promise -> promise.waiting.add(task));
                task.waitFor(
                        promises.stream().anyMatch(promise -> promise.wait == Task.Wait.BOUNDED)
                                ? Task.Wait.BOUNDED
                                : Task.Wait.OUTSIDER);
                return null;
            });
        } catch (RuntimeException e) {
            turns.call(_ -> {
                promises.forEach(promise -> promise.waiting.remove(waiter[0]));
                promises.stream()
                        .filter(promise -> waiter[0].equals(promise.starter))
                        .forEach(Promise::cancelLocked);
                return true;
            });
            throw e;
        }
    }

    private static int indexOfFirst(List<Promise<?>> promises) {
        int first = -1;
        for (int i = 0; i < promises.size(); i++) {
            if (promises.get(i).isSettled() && (first < 0 || promises.get(i).doneAs < promises.get(first).doneAs)) {
                first = i;
            }
        }
        return first;
    }

    private RuntimeException timeout() {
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
        awaitFirst(operation.turns, List.of(this), _ -> false);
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
