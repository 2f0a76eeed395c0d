package dev.weir.engine.task;

import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Unwind;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.StackHeadroom;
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

    /** How long code that is running may take to notice that it was stopped. To break it off may harm what it shares. */
    private static final long STOP_MILLIS = 5000;

    private final Partition partition;
    private final Deque<Task> ready = new ArrayDeque<>(4);
    private final Set<Gate> gates = new LinkedHashSet<>();
    private final Set<Scope> touched = new LinkedHashSet<>();
    private @Nullable Task running;
    private @Nullable Task lastRun;
    private long grants;
    private long rests;
    private long busySinceMillis = -1;
    private @Nullable Locks locks;
    private volatile boolean stopped;
    private boolean ended;

    /** Written without the lock. */
    private volatile @Nullable Thread codeThread;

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
        busySinceMillis = busySinceMillis < 0 ? partition.platform().nowMillis() : busySinceMillis;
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
        endTurn();
    }

    private void endTurn() {
        running = null;
        codeThread = null;
        if (locks != null && !stopped) {
            locks.turnEnded(this::wake);
        }
    }

    /** Blocks a task, outside the lock, until it has the turn again or, if it has kept that, until what it needs is loaded. */
    public void await(Task task, boolean keptTurn) {
        task.await(keptTurn, this::resumeCode);
    }

    private void resumeCode() {
        enterCode();
        if (stopped) {
            throw Unwinder.leave(partition.platform());
        }
    }

    /** Notes that the calling thread is about to run the application's code. */
    public void enterCode() {
        if (!stopped) {
            codeThread = Thread.currentThread();
        }
    }

    /** Notes that the calling thread waits for the engine, however long that takes. */
    public void leaveCode() {
        codeThread = null;
    }

    /** Is called by a thread of the running task before it lets another of that task's threads run. */
    public void handOver() {
        StackHeadroom.require();
        if (locks != null && !stopped) {
            locks.prune();
        }
    }

    /** For the task that has the turn. */
    public Locks locks() {
        locks = locks == null ? new Locks() : locks;
        return locks;
    }

    public void rested() {
        rests++;
        busySinceMillis = -1;
    }

    /** {@code steps} counts those that its tasks have taken. */
    public Progress progress(boolean isIdle, long steps) {
        rests += isIdle || stopped ? 1 : 0;
        return new Progress(
                rests,
                steps + grants,
                stopped ? null : codeThread,
                runningCall(),
                running != null && running.aborts() > 0,
                gates.size() > 1,
                busySinceMillis < 0 ? Long.MAX_VALUE : busySinceMillis);
    }

    /** Returns the call of the task that has the turn, or 0. */
    public long runningCall() {
        return running == null ? 0 : running.scope().activity().call();
    }

    public void finish(Task task) {
        task.state = Task.State.DONE;
        gates.remove(task.gate);
        endTurn();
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

    /** From now on no task gets the turn or takes a step. It takes no memory. */
    public void fence() {
        stopped = true;
    }

    /** Whether {@link #stop} has been called, and not only {@link #fence}. */
    public boolean hasEnded() {
        return ended;
    }

    /** Fences the tasks off and then lets them end, so that not even a {@code finally} block changes anything. */
    public void stop() {
        if (!ended) {
            fence();
            ended = true;
            ready.clear();
            gates.forEach(Gate::open);
            gates.clear();
            reclaimThread(STOP_MILLIS);
        }
    }

    /** Has the code that is running broken off, for a scheduler that has stopped or is about to. */
    public void reclaimThread(long graceMillis) {
        Thread thread = codeThread;
        codeThread = null;
        if (thread != null && !thread.equals(Thread.currentThread())) {
            partition.platform().reclaim(thread, graceMillis);
        }
    }

    public boolean isStopped() {
        return stopped;
    }

    /** Returns a gate between a task and its helper, which {@link #stop} opens. It is used without the lock. */
    public Gate newGate() {
        Gate gate = partition.platform().newGate();
        return new Gate() {
            @Override
            public void open() {
                handOver();
                partition.guarded(gate::open);
            }

            @Override
            public void pass() {
                StackHeadroom.require();
                if (partition.lockedGet(() -> !stopped && gates.add(gate))) {
                    gate.pass();
                    partition.locked(() -> gates.remove(gate));
                }
                resumeCode();
            }
        };
    }
}
