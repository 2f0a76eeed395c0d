package dev.weir.engine.port;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.AgentHost;
import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Host;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Divergence;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.LogContext;
import dev.weir.engine.task.Progress;
import dev.weir.engine.task.Scheduler;
import dev.weir.engine.task.Task;
import dev.weir.engine.task.Unwind;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The event loop of one execution: it delivers one event, lets the tasks run until all of them wait, and delivers the
 * next. Recorded events come first, then new ones from their sources.
 *
 * <p>There is no scheduling thread. A task that has to wait runs the loop until another task has the turn. If that is the
 * task itself, no thread switches. Guarded by the partition's lock.
 */
public final class Turns extends Host implements LogContext.Provider {
    private final String agentName;
    private final Owner owner;
    private final Streams streams;
    private final Partition partition;
    private final ClassLoader classLoader;
    private final Scheduler scheduler;
    private final ValueReader values;
    private final PortTable ports = new PortTable();
    private final EventSources sources = new EventSources();
    private final CompletableFuture<Throwable> halted = new CompletableFuture<>();
    private History history;
    private @Nullable Parts parts;
    private boolean turnOpen;
    /** Whether the loop waits for the store, or for work between two turns. */
    private boolean blocked;

    private @Nullable Runnable releaseCommit;
    private int outputDigest;
    private long rests;
    private long steps;
    /** Written without the lock when a task's thread starts. */
    private volatile @Nullable Thread codeThread;

    /**
     * The parts of an execution that the loop feeds.
     *
     * @param receiver takes the events that are not about a stream
     * @param host what the API calls for effects, timers and calls. It is asked for by the task that has the turn
     * @param boundary null unless the history can be live
     */
    public record Parts(
            Consumer<Entry.Event> receiver,
            Supplier<AgentHost> host,
            @Nullable TurnBoundary boundary) {}

    /** {@code owner} has the streams that the code reads. {@code tolerant} is as for {@link ValueReader}. */
    public Turns(
            String agentName, Owner owner, Streams streams, History history, ClassLoader loader, boolean tolerant) {
        this.agentName = agentName;
        this.owner = owner;
        this.streams = streams;
        this.partition = streams.partition();
        this.history = history;
        this.classLoader = loader;
        this.scheduler = new Scheduler(partition);
        this.values = new ValueReader(this, tolerant);
    }

    /** Has to come before the first {@link #dispatch}. */
    public void connect(Parts connected) {
        parts = connected;
    }

    /** Goes on with another history, between two turns. */
    public void setHistory(History next) {
        history = next;
    }

    /** Completes under the lock, with the cause, when the loop has stopped because the agent cannot go on. */
    public CompletableFuture<Throwable> halted() {
        return halted;
    }

    /** Gives the turn away if nobody has it. */
    public void dispatch() {
        Runnable work = advance();
        if (work != null) {
            startHelper(work);
        }
    }

    /** Runs the loop until a task has the turn or nothing is left. Returns work for a thread of the agent, if any. */
    private @Nullable Runnable advance() {
        partition.assertLocked();
        try {
            while (isIdle() && !scheduler.isStopped()) {
                if (scheduler.hasReady()) {
                    grantTurn();
                    continue;
                }
                if (turnOpen) {
                    turnOpen = false;
                    history.take(new Entry.Idle());
                }
                Entry.Event event = history.nextRecorded();
                if (event == null && history.isLive()) {
                    TurnBoundary boundary = requireNonNull(requireNonNull(parts).boundary());
                    Runnable work = boundary.pendingWork();
                    if (work != null) {
                        blocked = true;
                        return () -> runBetweenTurns(work);
                    }
                    releaseCommit();
                    event = sources.next(boundary);
                    if (event != null) {
                        history.record(event);
                    }
                }
                if (event == null) {
                    rests++;
                    return null;
                }
                turnOpen = true;
                if (!ports.deliver(event)) {
                    requireNonNull(parts).receiver().accept(event);
                }
            }
        } catch (NotReady wait) {
            blocked = true;
            wait.whenOver(failure -> partition.platform().runInBackground(() -> unblock(failure)));
        } catch (RuntimeException e) {
            halt(e);
        } catch (OutOfMemoryError e) {
            partition.spoilLocked(e);
            halt(e);
        }
        return null;
    }

    private void runBetweenTurns(Runnable work) {
        partition.assertUnlocked();
        codeThread = Thread.currentThread();
        Throwable failure = null;
        try {
            work.run();
        } catch (Throwable e) {
            failure = e;
        }
        codeThread = null;
        unblock(failure);
    }

    private void unblock(@Nullable Throwable failure) {
        synchronized (partition) {
            blocked = false;
            if (failure != null) {
                halt(failure);
            }
            dispatch();
        }
    }

    private void grantTurn() {
        Runnable body = scheduler.grantNext();
        if (body != null) {
            Task task = requireNonNull(scheduler.running());
            startHelper(() -> run(task, body));
        }
    }

    private void run(Task task, Runnable body) {
        codeThread = Thread.currentThread();
        try {
            body.run();
        } catch (Throwable e) {
            var _ = fail(e);
        }
        Runnable work;
        synchronized (partition) {
            steps++;
            codeThread = null;
            scheduler.finish(task);
            work = advance();
        }
        if (work != null) {
            work.run();
        }
    }

    /**
     * Runs an operation of the calling task under the lock, again and again until it gives a result. By returning null
     * it gives up the turn until the task is woken. By throwing {@link NotReady} it waits and keeps the turn, so that
     * waiting for the disk leaves no trace in the order of tasks.
     */
    public <T> T call(Function<Task, @Nullable T> operation) {
        while (true) {
            Task task;
            Runnable work = null;
            boolean keptTurn = false;
            synchronized (partition) {
                task = callingTask();
                steps++;
                codeThread = null;
                try {
                    T result = operation.apply(task);
                    if (result != null) {
                        codeThread = Thread.currentThread();
                        return result;
                    }
                    scheduler.suspend(task);
                    work = advance();
                } catch (NotReady wait) {
                    keptTurn = true;
                    wait.whenOver(failure -> {
                        if (failure == null) {
                            task.release();
                        } else {
                            partition.platform().runInBackground(() -> unblock(failure));
                        }
                    });
                } catch (Divergence | Fault e) {
                    throw fail(e);
                } catch (OutOfMemoryError e) {
                    partition.spoilLocked(e);
                    throw fail(e);
                }
            }
            if (work != null) {
                work.run();
            }
            task.await(keptTurn);
        }
    }

    private Task callingTask() {
        if (!equals(Host.current())) {
            throw new IllegalStateException("An agent's streams and pending results can be used only by that agent's"
                    + " own methods and producers, not by an effect, another thread or another agent.");
        }
        scheduler.requireRunning();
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

    /** Keeps the turn's outputs out of any commit that would lack its checkpoint. May throw {@link NotReady}. */
    void holdCommit() {
        if (releaseCommit == null
                && history.isLive()
                && requireNonNull(requireNonNull(parts).boundary()).expectsCheckpoint()) {
            releaseCommit = partition.holdCommitLocked();
        }
    }

    private void releaseCommit() {
        if (releaseCommit != null) {
            releaseCommit.run();
            releaseCommit = null;
        }
    }

    /** Stops the agent from one of its tasks, and returns what that task has to throw. */
    public Unwind fail(Throwable cause) {
        synchronized (partition) {
            halt(cause);
        }
        return new Unwind();
    }

    private void halt(Throwable cause) {
        if (!scheduler.isStopped()) {
            stop();
            halted.complete(cause);
        }
    }

    /** Unwinds the tasks, with all that they still do discarded, and lets go of the streams. */
    public void stop() {
        scheduler.stop();
        releaseCommit();
        ports.release();
    }

    /** Whether no task can run until something new happens. */
    public boolean isIdle() {
        return scheduler.running() == null && !blocked;
    }

    public Progress progress() {
        rests += isIdle() || scheduler.isStopped() ? 1 : 0;
        return new Progress(rests, steps, scheduler.isStopped() ? null : codeThread);
    }

    /** Adds a source from outside the agent's turn. */
    public void announce(EventSource source) {
        sources.add(source);
        dispatch();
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
        partition.platform().startAgentThread(() -> {
            adoptThread();
            Thread.currentThread().setContextClassLoader(classLoader);
            body.run();
        });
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
        return requireNonNull(parts).host().get();
    }

    /** Called by the agent's own threads, of which only that with the turn runs until the scheduler stops. */
    @Override
    public LogContext logContext() {
        Task task = scheduler.running();
        return task == null
                ? new LogContext("", 0, null, true)
                : task.scope().activity().logContext(scheduler.isStopped() || !history.isLive());
    }

    Stream stream(StreamRef ref) {
        return streams.get(new StreamId(owner, ref));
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
        return history;
    }

    public Scheduler scheduler() {
        return scheduler;
    }

    public EventSources sources() {
        return sources;
    }

    public PortTable ports() {
        return ports;
    }

    public ValueReader values() {
        return values;
    }
}
