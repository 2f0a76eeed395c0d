package dev.weir.engine.task;

import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * The monitors and locks that an agent's tasks hold while they wait. A task that wants one gives its turn up until it is free,
 * where its thread would block and keep the turn from the holder for ever. Touched by the thread that has the turn.
 */
public final class Locks {
    private static final int PRUNE_SIZE_MIN = 32;

    private record Holder(Thread thread, Task task) {}

    /** Those of the thread that has the turn may have been released. */
    private final IdentityHashMap<Object, Holder> taken = new IdentityHashMap<>(2);

    private final Map<Task, Object> waiting = new LinkedHashMap<>(2);
    private int pruneSize = PRUNE_SIZE_MIN;

    /** Returns false if another thread holds it. */
    public boolean tryTake(Object lock, Task task) {
        Holder holder = taken.get(lock);
        if (holder != null) {
            return holder.thread.equals(Thread.currentThread());
        }
        if (taken.size() >= pruneSize) {
            prune();
            pruneSize = Math.max(PRUNE_SIZE_MIN, 2 * taken.size());
        }
        taken.put(lock, new Holder(Thread.currentThread(), task));
        return true;
    }

    /** An operation of a task, which gives null to wait, and throws where that wait might never end. */
    public @Nullable Boolean take(Object lock, Task task) {
        if (tryTake(lock, task)) {
            return true;
        }
        for (Holder holder = taken.get(lock); holder != null; holder = taken.get(waiting.get(holder.task))) {
            if (holder.task.equals(task)) {
                throw refusal(lock, "is held by code that waits for this code");
            }
            if (holder.task.waitsForInput()) {
                throw refusal(lock, "is held by a task that waits for input");
            }
        }
        waiting.put(task, lock);
        task.spoilPrologue("it waited for a lock before its first read");
        task.waitFor(Task.Wait.OUTSIDER);
        return null;
    }

    public void stopWaiting(Task task) {
        waiting.remove(task);
    }

    public static IllegalStateException refusal(Object lock, String why) {
        return new IllegalStateException("The lock on a " + lock.getClass().getName() + " " + why
                + ". Remove the lock or synchronized, since one task of an agent runs at a time.");
    }

    /** Is called by a thread before another of the agent's runs. */
    void prune() {
        taken.entrySet()
                .removeIf(each -> each.getValue().thread.equals(Thread.currentThread()) && !isHeld(each.getKey()));
    }

    private static boolean isHeld(Object lock) {
        return Thread.holdsLock(lock) || (lock instanceof ReentrantLock reentrant && reentrant.isHeldByCurrentThread());
    }

    /** Learns that a task has given its turn up, and wakes those for whom that changes anything. */
    void turnEnded(Consumer<Task> wake) {
        prune();
        waiting.forEach((task, lock) -> {
            Holder holder = taken.get(lock);
            if (holder == null || holder.task.waitsForInput()) {
                wake.accept(task);
            }
        });
    }
}
