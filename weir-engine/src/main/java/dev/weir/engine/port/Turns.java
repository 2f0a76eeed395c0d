package dev.weir.engine.port;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.AgentHost;
import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Host;
import dev.weir.api.internal.Unwind;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Pacer;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.StackHeadroom;
import dev.weir.engine.journal.Divergence;
import dev.weir.engine.journal.History;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Locks;
import dev.weir.engine.task.LogContext;
import dev.weir.engine.task.Scheduler;
import dev.weir.engine.task.Task;
import dev.weir.engine.task.Unwinder;
import dev.weir.state.bytecode.Instrumented;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What the tasks of one execution call to take a step or to wait, and what their threads are started by. Guarded by the
 * partition's lock.
 */
public final class Turns extends Host implements LogContext.Provider {
    private final String agentName;
    private final Owner owner;
    private final Streams streams;
    private final Partition partition;
    private final ClassLoader classLoader;
    private final Scheduler scheduler;
    private final ValueReader values;
    private final HeldMemory memory;
    private final CallAbort abort;

    private final Halt halt;
    private final EventLoop loop;

    private int outputDigest;
    private boolean hasRunLive;

    /** {@code owner} has the streams that the code reads. {@code tolerant} is as for {@link ValueReader}. */
    public Turns(
            String agentName, Owner owner, Streams streams, History history, ClassLoader loader, boolean tolerant) {
        this.agentName = agentName;
        this.owner = owner;
        this.streams = streams;
        this.partition = streams.partition();

        this.classLoader = loader;
        this.scheduler = new Scheduler(partition);
        this.values = new ValueReader(this, tolerant);
        this.memory = new HeldMemory(streams.memory());
        this.abort = new CallAbort(scheduler);
        this.loop = new EventLoop(this, partition, scheduler, history);
        this.halt = new Halt(partition, scheduler, loop::stop, loader instanceof Instrumented);
    }

    /**
     * Runs an operation of the calling task under the lock, again and again until it gives a result. By returning null
     * it gives up the turn until the task is woken. By throwing {@link NotReady} it waits and keeps the turn, so that
     * waiting for the disk leaves no trace in the order of tasks.
     */
    public <T> T call(Function<Task, @Nullable T> operation) {
        StackHeadroom.require();
        if (!equals(Host.current())) {
            throw new IllegalStateException("An agent's streams and pending results can be used only by that agent's"
                    + " own methods and producers, not by an effect, another thread or another agent.");
        }
        while (true) {
            Task task = null;
            Runnable work = null;
            boolean keptTurn = false;
            synchronized (partition) {
                try {
                    halt.checkHeapLocked();
                    if (!scheduler.isStopped()) {
                        task = runningTask();
                        T result = apply(operation, task);
                        if (result != null) {
                            return result;
                        }
                        memory.endWork();
                        scheduler.suspend(task);
                        work = loop.advance();
                    }
                } catch (NotReady wait) {
                    keptTurn = true;
                    awaitWithTurn(wait, requireNonNull(task));
                } catch (Divergence | Fault e) {
                    task = null;
                    partition.locked(() -> halt.byLocked(e));
                } catch (Unwind e) {
                    throw e;
                } catch (Error e) {
                    task = null;
                    partition.spoil(e);
                    halt.byLocked(e);
                }
            }
            if (task == null) {
                throw Unwinder.leave(partition.platform());
            }
            try {
                if (work != null) {
                    work.run();
                }
                scheduler.await(task, keptTurn);
            } catch (VirtualMachineError e) {
                // The task may not have the turn, so its code must not go on.
                throw fail(e);
            }
        }
    }

    private <T> @Nullable T apply(Function<Task, @Nullable T> operation, Task task) {
        T result;
        try {
            result = operation.apply(task);
        } catch (NotReady | Divergence | Fault e) {
            throw e;
        } catch (RuntimeException e) {
            abort.throwIfDue(history(), task);
            throw e;
        }
        if (result != null) {
            abort.throwIfDue(history(), task);
        }
        return result;
    }

    private void awaitWithTurn(NotReady wait, Task task) {
        scheduler.leaveCode();
        wait.whenOver(failure -> {
            if (failure == null) {
                partition.guarded(task::release);
            } else {
                partition.runInBackground(() -> loop.unblock(failure));
            }
        });
    }

    /** Runs as a task, before any of its code has. */
    public void beginCode() {
        Task task = scheduler.running();
        if (scheduler.isStopped() || (task != null && abort.isDue(history(), task))) {
            call(_ -> true);
        }
        if (!hasRunLive && history().isLive()) {
            hasRunLive = true;
            awaitRoom();
        }
    }

    /** Runs as a task that begins work at a moment when many may. What they come to keep is known only afterwards. */
    public void awaitRoom() {
        if (memory.isOverdrawn()) {
            call(_ -> memory.admit(0));
        }
    }

    private Task runningTask() {
        Task task = scheduler.running();
        if (task == null || !task.isRunning()) {
            throw new IllegalStateException(
                    "Storing an agent's state can take no step. Keep Durable and streams out of snapshot.");
        }
        return task;
    }

    /**
     * Like {@link #call}, but throws if the task is aborted or times out meanwhile. An earlier abort does not count, so
     * that a {@code finally} block can still run an effect.
     */
    public <T> T callInterruptibly(Supplier<RuntimeException> onTimeout, Function<Task, @Nullable T> operation) {
        int[] abortsBefore = {-1};
        return call(task -> {
            if (abortsBefore[0] < 0) {
                abortsBefore[0] = task.aborts();
            } else if (abortsBefore[0] != task.aborts()) {
                task.throwIfAborted();
            }
            if (task.takeTimeout()) {
                throw onTimeout.get();
            }
            return operation.apply(task);
        });
    }

    /** Runs as a task, outside the lock, before it may wait at an input or a signal. */
    void beforeRead(Object inputOrSignal) {
        Task task = scheduler.running();
        if (task != null && equals(Host.current()) && !scheduler.isStopped()) {
            task.beforeRead(inputOrSignal);
        }
    }

    /** Stops the agent from one of its tasks, and returns what that task has to throw. */
    public Unwind fail(Throwable cause) {
        halt.by(cause);
        return Unwinder.leave(partition.platform());
    }

    @Override
    protected boolean stopIfOutOfMemory(Throwable thrown) {
        return halt.fenceIfOutOfMemory(thrown);
    }

    @Override
    protected void awaitLock(Object lock) {
        Task task = scheduler.running();
        if (task != null && !scheduler.isStopped() && !scheduler.locks().tryTake(lock, task)) {
            try {
                callInterruptibly(
                        () -> Locks.refusal(lock, "has been held for too long"),
                        _ -> scheduler.locks().take(lock, task));
            } finally {
                partition.locked(() -> scheduler.locks().stopWaiting(task));
            }
        }
    }

    /** Adds the digest of a step to {@link #outputDigest}. */
    public void gaveOut(int digest) {
        outputDigest += digest;
    }

    /** The sum of the digests of all that the code has given out since the last checkpoint. */
    public int outputDigest() {
        return outputDigest;
    }

    /** Learns that a checkpoint holds all that has happened. */
    public void checkpointed() {
        outputDigest = 0;
        scheduler.clearTouched();
    }

    @Override
    public void startHelper(Runnable body) {
        scheduler.handOver();
        startThread(body);
    }

    /** Starts a thread of the agent for the engine, which may hold the lock. */
    public void startThread(Runnable body) {
        Runnable start = () -> {
            adoptThread();
            Thread.currentThread().setContextClassLoader(classLoader);
            scheduler.enterCode();
            body.run();
        };
        partition.guarded(() -> partition.platform().startAgentThread(() -> partition.guarded(start)));
    }

    @Override
    public Gate newGate() {
        return scheduler.newGate();
    }

    @Override
    public Host.Signal newSignal() {
        return new TaskSignal(this);
    }

    @Override
    protected AgentHost agentHost() {
        StackHeadroom.require();
        return loop.host();
    }

    /** Called by the agent's own threads, of which only that with the turn runs until the scheduler stops. */
    @Override
    public LogContext logContext() {
        Task task = scheduler.running();
        return task == null
                ? new LogContext("", 0, null, true)
                : task.scope()
                        .activity()
                        .logContext(scheduler.isStopped() || !history().isLive());
    }

    Stream stream(StreamRef ref) {
        return streams.get(new StreamId(owner, ref));
    }

    Limits limits() {
        return streams.limits();
    }

    public Pacer effectDeliveries() {
        return streams.effectDeliveries();
    }

    public String agentName() {
        return agentName;
    }

    public Owner owner() {
        return owner;
    }

    public Partition partition() {
        return partition;
    }

    public long nowMillis() {
        return partition.platform().nowMillis();
    }

    public History history() {
        return loop.history();
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public EventSources sources() {
        return loop.sources;
    }

    public PortTable ports() {
        return loop.ports;
    }

    public HeldMemory memory() {
        return memory;
    }

    public EventLoop loop() {
        return loop;
    }

    public Halt halt() {
        return halt;
    }

    public CallAbort abort() {
        return abort;
    }

    public ValueReader values() {
        return values;
    }
}
