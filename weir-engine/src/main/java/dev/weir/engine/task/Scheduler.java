package dev.weir.engine.task;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.AgentHost;
import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Host;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Divergence;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Passes one agent's single turn among its tasks, each a thread of its own.
 *
 * <p>There is no scheduling thread. A task that has to wait picks the next ready task, or has the next event delivered,
 * and opens that task's gate. If that is its own gate, no thread switches. Guarded by the partition's lock, which also
 * publishes one task's writes to the next.
 */
public final class Scheduler extends Host {
    /** The version of the rules here, in {@link Task} and in the ports. Journals depend on them and record it. */
    public static final int RULES_VERSION = 1;

    private final Partition partition;
    private final ClassLoader classLoader;
    private final Events events;
    private final Deque<Task> ready = new ArrayDeque<>(4);
    private final Set<Gate> gates = new LinkedHashSet<>();
    private @Nullable Task running;
    private boolean loading;
    private boolean stopped;
    private long rests;
    private long steps;

    /** Written without the lock when a task's thread starts. */
    private volatile @Nullable Thread codeThread;

    /** Where the scheduler turns when no task is ready. Called under the lock. */
    public interface Events {
        /** Delivers one event, or returns false if there is none. May throw {@link NotReady}. */
        boolean deliverNext();

        /** Learns that the scheduler has stopped because the agent cannot go on. */
        void halted(Throwable cause);

        /** Returns what the API calls for effects, timers and calls. Called by the task that has the turn. */
        AgentHost agentHost();

        /** Whether the agent itself runs, in the present. Called by the task that has the turn. */
        boolean isLive();
    }

    public Scheduler(Partition partition, ClassLoader classLoader, Events events) {
        this.partition = partition;
        this.classLoader = classLoader;
        this.events = events;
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
     * Makes a waiting or yielded task ready because of an event. Only this renews its quantum, or two tasks that wake
     * each other would keep every event out.
     */
    public void resume(Task task) {
        if (task.state == Task.State.WAITING || task.state == Task.State.YIELDED) {
            task.resetQuantum();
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
            resume(task);
        } else {
            abort(task, exception);
        }
    }

    private void enqueue(Task task) {
        task.state = Task.State.READY;
        ready.add(task);
    }

    /** Called by the agent's own threads, of which only that with the turn runs until the scheduler stops. */
    LogContext logContext() {
        Task task = running;
        return task == null
                ? new LogContext("", 0, null, true)
                : task.scope().activity().logContext(stopped || !events.isLive());
    }

    /** Whether no task can run until something new happens. */
    public boolean isIdle() {
        return running == null && !loading;
    }

    public Progress progress() {
        rests += isIdle() || stopped ? 1 : 0;
        return new Progress(rests, steps, stopped ? null : codeThread);
    }

    /** Gives the turn away if nobody has it. */
    public void dispatch() {
        try {
            while (running == null && !loading && !stopped) {
                Task next = ready.poll();
                if (next != null) {
                    grant(next);
                } else if (!events.deliverNext()) {
                    rests++;
                    return;
                }
            }
        } catch (NotReady wait) {
            loading = true;
            wait.whenOver(failure -> partition.platform().runInBackground(() -> afterLoading(failure)));
        } catch (RuntimeException e) {
            halt(e);
        } catch (OutOfMemoryError e) {
            partition.spoilLocked(e);
            halt(e);
        }
    }

    private void afterLoading(@Nullable Throwable failure) {
        synchronized (partition) {
            loading = false;
            if (failure != null) {
                halt(failure);
            }
            dispatch();
        }
    }

    private void grant(Task task) {
        running = task;
        task.state = Task.State.RUNNING;
        task.wait = Task.Wait.INPUT;
        Runnable body = task.body;
        if (body == null) {
            partition.openLocked(task.gate);
        } else {
            task.body = null;
            gates.add(task.gate);
            startHelper(() -> run(task, body));
        }
    }

    private void run(Task task, Runnable body) {
        codeThread = Thread.currentThread();
        try {
            body.run();
        } catch (Throwable e) {
            synchronized (partition) {
                halt(e);
            }
        }
        synchronized (partition) {
            steps++;
            codeThread = null;
            task.state = Task.State.DONE;
            gates.remove(task.gate);
            running = null;
            dispatch();
        }
    }

    /**
     * Runs an operation of the calling task under the lock, again and again until it gives a result. By returning null
     * it gives up the turn until the task is woken. By throwing {@link NotReady} it waits and keeps the turn, so that
     * waiting for the disk leaves no trace in the order of tasks.
     */
    public <T> T call(Function<Task, @Nullable T> operation) {
        if (!equals(Host.current())) {
            throw new IllegalStateException("An agent's streams and pending results can be used only by that agent's"
                    + " own methods and producers, not by an effect, another thread or another agent.");
        }
        while (true) {
            Task task;
            synchronized (partition) {
                requireRunning();
                task = requireNonNull(running);
                steps++;
                codeThread = null;
                T result = attempt(task, operation);
                if (result != null) {
                    codeThread = Thread.currentThread();
                    return result;
                }
            }
            task.gate.pass();
            task.shareCarrier();
        }
    }

    /**
     * Like {@link #call}, but throws if the task is aborted or times out meanwhile. An earlier abort does not count, so
     * that a {@code finally} block can still run an effect.
     */
    public <T> T callInterruptibly(Supplier<RuntimeException> onTimeout, Function<Task, @Nullable T> operation) {
        int[] abortsBefore = {-1};
        return call(task -> {
            if (abortsBefore[0] < 0) {
                abortsBefore[0] = task.aborts;
            } else if (abortsBefore[0] != task.aborts) {
                task.throwIfAborted();
            }
            if (task.timedOut) {
                task.timedOut = false;
                throw onTimeout.get();
            }
            return operation.apply(task);
        });
    }

    private <T> @Nullable T attempt(Task task, Function<Task, @Nullable T> operation) {
        try {
            T result = operation.apply(task);
            if (result == null) {
                giveUpTurn(task);
            }
            return result;
        } catch (NotReady wait) {
            wait.whenOver(failure -> {
                if (failure == null) {
                    task.gate.open();
                } else {
                    partition.platform().runInBackground(() -> afterLoading(failure));
                }
            });
            return null;
        } catch (Divergence | Fault e) {
            throw fail(e);
        } catch (OutOfMemoryError e) {
            partition.spoilLocked(e);
            throw fail(e);
        }
    }

    private void giveUpTurn(Task task) {
        if (task.state == Task.State.YIELDED) {
            task.onYield.run();
        } else {
            task.state = Task.State.WAITING;
            task.waitingSinceMillis = partition.platform().nowMillis();
        }
        running = null;
        dispatch();
    }

    /** Stops the agent from one of its tasks, and returns what that task has to throw. */
    public Unwind fail(Throwable cause) {
        synchronized (partition) {
            halt(cause);
        }
        return new Unwind();
    }

    private void halt(Throwable cause) {
        if (!stopped) {
            stop();
            events.halted(cause);
        }
    }

    /** Fences the tasks off and then lets them unwind, so that not even a {@code finally} block changes anything. */
    public void stop() {
        stopped = true;
        ready.clear();
        gates.forEach(Gate::open);
        gates.clear();
    }

    private void requireRunning() {
        if (stopped) {
            throw new Unwind();
        }
    }

    @Override
    public void startHelper(Runnable body) {
        partition.platform().startAgentThread(() -> {
            adoptThread();
            Thread.currentThread().setContextClassLoader(classLoader);
            body.run();
        });
    }

    @Override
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

    @Override
    public Signal newSignal() {
        return new TaskSignal(this);
    }

    @Override
    protected AgentHost agentHost() {
        return events.agentHost();
    }
}
