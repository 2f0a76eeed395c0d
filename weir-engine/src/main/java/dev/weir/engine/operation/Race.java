package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Task;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.PriorityQueue;
import java.util.Queue;
import java.util.SequencedCollection;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * One task's wait for promises, which it takes in the order in which they are done. Each costs the same, however many there
 * are. Guarded by the partition's lock, except where a method runs as the task.
 */
final class Race {
    private static final Comparator<Promise<?>> DONE_FIRST = Comparator.comparingLong(Promise::doneAs);

    private final Turns turns;
    private final SequencedCollection<Promise<?>> left;
    private final Queue<Promise<?>> done = new PriorityQueue<>(1, DONE_FIRST);
    private @Nullable Task task;
    private int bounded;

    /** The place of its latest wait among all of the agent's, or 0 between two. Tasks are woken in that order, which is a scheduling rule. */
    private long waitsAs;

    private @Nullable Promise<?> taken;

    private Race(Turns turns, SequencedCollection<Promise<?>> promises) {
        this.turns = turns;
        this.left = promises;
    }

    /** Runs as a task. Returns the one that was done first, or null if the task gives up before one is. */
    static @Nullable Promise<?> first(Turns turns, List<Promise<?>> promises, Predicate<Task> givesUp) {
        return new Race(turns, promises).next(givesUp, true);
    }

    /** Runs as a task, and throws the failure that comes first. */
    static void all(Turns turns, List<Promise<?>> promises) {
        Race race = new Race(turns, new LinkedHashSet<>(promises));
        while (!race.left.isEmpty()) {
            Promise<?> next = requireNonNull(race.next(_ -> false, false));
            try {
                var _ = next.await();
            } catch (RuntimeException e) {
                turns.partition().locked(race::leave);
                throw e;
            }
        }
    }

    /** If the wait is broken off, what the task started itself is cancelled, since nobody else would. */
    private @Nullable Promise<?> next(Predicate<Task> givesUp, boolean isLast) {
        try {
            var _ = turns.<Boolean>callInterruptibly(left.getFirst()::timeout, waiter -> {
                if (isLast && task == null && takeWithoutJoining()) {
                    return true;
                }
                join(waiter);
                if (!done.isEmpty() || givesUp.test(waiter)) {
                    take(isLast);
                    return true;
                }
                waitsAs = waitsAs > 0 ? waitsAs : left.getFirst().nextWait();
                waiter.waitFor(bounded > 0 ? Task.Wait.BOUNDED : Task.Wait.OUTSIDER);
                return null;
            });
        } catch (RuntimeException e) {
            turns.call(waiter -> {
                leave();
                left.forEach(promise -> promise.cancelIfStartedBy(waiter));
                return true;
            });
            throw e;
        }
        if (taken != null && taken.kind() == Entry.Kind.TIMER) {
            turns.awaitRoom();
        }
        return taken;
    }

    /** Code that takes its results one by one asks again for each, and mostly finds one done. */
    private boolean takeWithoutJoining() {
        for (Promise<?> promise : left) {
            if (promise.isSettled() && (taken == null || promise.doneAs() < taken.doneAs())) {
                taken = promise;
            }
        }
        return taken != null;
    }

    private void join(Task waiter) {
        if (task == null) {
            task = waiter;
            for (Promise<?> promise : left) {
                if (promise.isSettled()) {
                    done.add(promise);
                } else if (!promise.races.contains(this)) {
                    promise.races.add(this);
                }
                bounded += promise.isBounded() ? 1 : 0;
            }
        }
    }

    private void take(boolean isLast) {
        waitsAs = 0;
        taken = done.poll();
        if (isLast) {
            leave();
        } else if (taken != null) {
            left.remove(taken);
            bounded -= taken.isBounded() ? 1 : 0;
        }
    }

    private void leave() {
        left.forEach(promise -> promise.races.remove(this));
    }

    long waitsAs() {
        return waitsAs;
    }

    /** Returns the task to wake. */
    Task learn(Promise<?> settled) {
        done.add(settled);
        return requireNonNull(task);
    }
}
