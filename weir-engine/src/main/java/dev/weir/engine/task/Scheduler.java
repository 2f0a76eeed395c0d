package dev.weir.engine.task;

import dev.weir.api.internal.Gate;
import dev.weir.engine.core.Partition;
import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of which of an agent's tasks has its single turn, and which are ready for it. Each task is a thread of its
 * own. Guarded by the partition's lock, which also publishes one task's writes to the next.
 */
public final class Scheduler {
    /** The version of the rules here, in {@link Task} and in the ports. Journals depend on them and record it. */
    public static final int RULES_VERSION = 1;

    private final Partition partition;
    private final Deque<Task> ready = new ArrayDeque<>(4);
    private final Set<Gate> gates = new LinkedHashSet<>();
    private final Set<Scope> touched = new LinkedHashSet<>();
    private @Nullable Task running;
    private @Nullable Task lastRun;
    private long grants;
    private boolean stopped;

    public Scheduler(Partition partition) {
        this.partition = partition;
    }

    /** Adds a task behind those that are ready. The body must let nothing escape but {@link Unwind} and faults. */
    public Task spawn(Scope scope, Runnable body, Runnable onYield) {
        Task task = new Task(partition.platform().newGate(), scope, body, onYield);
        ready.add(task);
        return task;
    }

    /** Makes a waiting task ready. It checks again what it was waiting for, so waking it for nothing is harmless. */
    public void wake(Task task) {
        if (task.state == Task.State.WAITING) {
            enqueue(task);
        }
    }

    /**
     * Makes a waiting or yielded task ready because of an event. Only an event renews a quantum, or two tasks that wake
     * each other would keep every event out.
     */
    public void resume(Task task) {
        if (task.state == Task.State.WAITING || task.state == Task.State.YIELDED) {
            task.resetQuantum();
            enqueue(task);
        }
    }

    /** Makes a task ready because of the event that it has yielded for. */
    public void resumeYielded(Task task) {
        if (task.state == Task.State.WAITING || task.state == Task.State.YIELDED) {
            task.resetQuantumIfSpent();
            enqueue(task);
        }
    }

    /** Makes the task's current wait, and every later read or emit, throw. */
    public void abort(Task task, Supplier<RuntimeException> exception) {
        task.abort(exception);
        resume(task);
    }

    /** Ends a wait that has lasted too long. A wait for input is aborted with the exception. */
    public void timeOut(Task task, Supplier<RuntimeException> exception) {
        if (task.wait == Task.Wait.OUTSIDER) {
            task.timedOut = true;
            task.spoilPrologue("it timed out before its first read");
            resume(task);
        } else {
            abort(task, exception);
        }
    }

    private void enqueue(Task task) {
        task.state = Task.State.READY;
        task.arriveAt(null);
        ready.add(task);
    }

    public @Nullable Task running() {
        return running;
    }

    public boolean hasReady() {
        return !ready.isEmpty();
    }

    /** How often a task has got the turn. While that stands still, so do the agent's fields. */
    public long grants() {
        return grants;
    }

    /** Gives the turn to the oldest ready task. Returns its body if it has no thread yet, for the caller to start. */
    public @Nullable Runnable grantNext() {
        Task task = ready.remove();
        running = task;
        grants++;
        task.followsAnother = !task.equals(lastRun);
        lastRun = task;
        task.state = Task.State.RUNNING;
        task.wait = Task.Wait.INPUT;
        touch(task.scope());
        Runnable body = task.body;
        if (body == null) {
            partition.openLocked(task.gate);
        } else {
            task.body = null;
            gates.add(task.gate);
        }
        return body;
    }

    /** Takes the turn from a task that has to wait, or has yielded. */
    public void suspend(Task task) {
        task.endTurn();
        if (task.state == Task.State.YIELDED) {
            task.onYield.run();
        } else {
            task.state = Task.State.WAITING;
            task.waitingSinceMillis = partition.platform().nowMillis();
        }
        running = null;
    }

    public void finish(Task task) {
        task.state = Task.State.DONE;
        gates.remove(task.gate);
        running = null;
        lastRun = null;
    }

    /** Notes that something of a call may differ from the last checkpoint. */
    public void touch(Scope scope) {
        if (!scope.touched) {
            scope.touched = true;
            touched.add(scope);
        }
    }

    public Collection<Scope> touched() {
        return touched;
    }

    /** Stops listing a call that is over. */
    public void forget(Scope scope) {
        scope.touched = true;
        touched.remove(scope);
    }

    public void clearTouched() {
        touched.forEach(scope -> scope.touched = false);
        touched.clear();
    }

    /** Fences the tasks off and then lets them unwind, so that not even a {@code finally} block changes anything. */
    public void stop() {
        stopped = true;
        ready.clear();
        gates.forEach(Gate::open);
        gates.clear();
    }

    public boolean isStopped() {
        return stopped;
    }

    public void requireRunning() {
        if (stopped) {
            throw new Unwind();
        }
    }

    /** Returns a gate between a task and its helper, which {@link #stop} opens. It is used without the lock. */
    public Gate newGate() {
        Gate gate = partition.platform().newGate();
        return new Gate() {
            @Override
            public void open() {
                gate.open();
            }

            @Override
            public void pass() {
                synchronized (partition) {
                    requireRunning();
                    gates.add(gate);
                }
                gate.pass();
                synchronized (partition) {
                    requireRunning();
                    gates.remove(gate);
                }
            }
        };
    }
}
