package dev.weir.engine.execution;

import dev.weir.api.internal.AgentHost;
import dev.weir.engine.core.Cause;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Tracer;
import dev.weir.engine.core.Watchdog;
import dev.weir.engine.journal.Divergence;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.operation.Operations;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.operation.Self;
import dev.weir.engine.operation.TaskHost;
import dev.weir.engine.port.EventSource;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.port.Port;
import dev.weir.engine.port.Turns;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Activity;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Progress;
import dev.weir.engine.task.Scheduler;
import dev.weir.engine.task.Scope;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.MethodSchema;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One life of an agent in memory, from its constructor until it is unloaded. It is given the recorded events and then
 * new ones, and cannot tell them apart. Guarded by the partition's lock, except for the agent's object.
 */
public final class Execution {
    private final AgentType type;
    private final AgentRecord record;
    private final Keeper keeper;
    private final Turns turns;
    private final Map<Long, Invocation> unfinished = new LinkedHashMap<>();
    private final EventSource nextCall = this::startNextCall;
    private @Nullable Invocation inBody;
    private long lastInvocation;
    private boolean rulesRecorded;

    // As of the snapshot that this run began with, if any.
    private long restoredInvocation;
    private long restoredOperation;
    private int restoredBytes;

    /** Made on first use, since many agents have none. */
    private @Nullable Operations operations;

    // Touched only by the task that has the turn.
    private @Nullable AgentHost host;
    private final Instance instance;

    /** Whoever keeps the run going. Called under the lock. */
    public interface Keeper {
        /** Removes and returns the oldest call that has not started. */
        Entry.@Nullable Invoked takeCall();

        /** Returns the run's own way to other agents. It is asked for only once the run is live. */
        Peers newPeers();

        /** Learns that the run has stopped because the agent cannot go on. */
        void halted(Throwable cause);

        /** Whether the run is to show if code other than the agent's own can take its place. */
        default boolean triesOtherCode() {
            return false;
        }

        default @Nullable Tracer tracer() {
            return null;
        }
    }

    /** {@code owner} has the streams that the code reads. */
    public Execution(AgentType type, AgentRecord record, Owner owner, Streams streams, History history, Keeper keeper) {
        this.type = type;
        this.record = record;
        this.keeper = keeper;
        this.turns = new Turns(record.name(), owner, streams, history, type.classLoader(), new Turns.Listener() {
            @Override
            public void deliver(Entry.Event event) {
                Execution.this.deliver(event);
            }

            @Override
            public void halted(Throwable cause) {
                keeper.halted(cause instanceof Divergence divergence ? explain(divergence) : cause);
                release();
            }

            @Override
            public AgentHost agentHost() {
                return host();
            }

            @Override
            public boolean toleratesMisfits() {
                return type.revision() > 0 && !keeper.triesOtherCode();
            }
        });
        this.instance = new Instance(type, record, turns);
    }

    /** Starts the run, or lets it know that a call is waiting. */
    public void proceed() {
        turns.announce(nextCall);
    }

    /** Unwinds the tasks with all that they still do discarded, and cancels the effects. */
    public void stop() {
        turns.scheduler().stop();
        release();
    }

    private void release() {
        if (operations != null) {
            operations.stop();
        }
        unfinished.values().forEach(Invocation::drop);
        turns.releaseStreams();
    }

    public Progress progress() {
        return turns.scheduler().progress();
    }

    /** The number of the last invocation that started, or 0. */
    public long lastInvocation() {
        return lastInvocation;
    }

    /** The number of invocations that have started and still have a task. */
    public int unfinishedCount() {
        return unfinished.size();
    }

    public boolean isUnfinished(long invocation) {
        return unfinished.containsKey(invocation);
    }

    /** Has an invocation's body throw from its wait, unless it has returned. */
    public void cancelBody(long invocation) {
        StreamRef outcome = StreamRef.outcomeOf(invocation);
        turns.announce(() -> inBody != null
                        && inBody.outcome().ref().equals(outcome)
                        && inBody.outcome().isCancellable()
                ? new Entry.Cancelled(outcome)
                : null);
    }

    /** Returns the streams of an invocation that the code is not done with. */
    public List<StreamRef> openStreams(long invocation) {
        Invocation found = unfinished.get(invocation);
        return found == null
                ? List.of()
                : found.stillOpen().stream().map(Port::ref).toList();
    }

    /** Whether only a new call, a change to one of its streams or a distant timer can make the agent do anything. */
    public boolean isAtRest() {
        return turns.scheduler().isIdle()
                && (inBody == null || inBody.outcome().taskIsInBoundedWait())
                && (operations == null || operations.areAtRest());
    }

    /** Whether nothing is left of any call: no task, no effect, no timer. Only then can the run be replaced by another. */
    public boolean isQuiescent() {
        // The last task is gone from here a moment before its turn is closed.
        return turns.scheduler().isIdle()
                && unfinished.isEmpty()
                && (operations == null || operations.areAllFinished());
    }

    public boolean hasEffectAtWork() {
        return operations != null && operations.haveEffectAtWork();
    }

    /** Whether a quiescent run has a state that no snapshot holds yet. */
    public boolean canExport() {
        return type.state() != null && !type.isEphemeral() && instance.exists() && lastInvocation > restoredInvocation;
    }

    public int restoredBytes() {
        return restoredBytes;
    }

    /** Takes a snapshot, on a thread that is no task and so can take no step. The run must stay quiescent meanwhile. */
    public CompletableFuture<Entry.Snapshot> export() {
        CompletableFuture<Entry.Snapshot> exported = new CompletableFuture<>();
        long lastOperation = operations == null ? restoredOperation : operations.lastNumber();
        long invocation = lastInvocation;
        turns.partition().platform().startAgentThread(() -> {
            Thread.currentThread().setContextClassLoader(type.classLoader());
            try {
                exported.complete(new Entry.Snapshot(invocation, lastOperation, instance.export()));
            } catch (Throwable e) {
                exported.completeExceptionally(e);
            }
        });
        Watchdog.watch(
                turns.partition().platform(),
                exported,
                () -> 0,
                () -> exported.completeExceptionally(new IllegalStateException(
                        "snapshot did not return within " + Watchdog.PATIENCE_SECONDS + " s")));
        return exported;
    }

    /** Has a quiescent dry run load its id and its snapshot. Unless that halts it, {@code next} runs under the lock. */
    public void inspect(boolean exporting, Consumer<Entry.@Nullable Snapshot> next) {
        Consumer<Entry.@Nullable Snapshot> locked = snapshot -> {
            synchronized (turns.partition()) {
                next.accept(snapshot);
            }
        };
        if (exporting && canExport()) {
            Futures.onOutcome(export(), (snapshot, _) -> locked.accept(snapshot));
            return;
        }
        turns.scheduler()
                .spawn(
                        new Scope(new Activity(record.name(), "", 0, Cause.NONE, null)),
                        () -> {
                            // This applies the agent's own configuration, which may not fit either.
                            var _ = host();
                            instance.check();
                            locked.accept(null);
                        },
                        () -> {
                            throw new Fault("its constructor or restore does too much. Move that into a method", null);
                        });
        turns.scheduler().dispatch();
    }

    /** When the earliest timer is due, or {@link Long#MAX_VALUE}. */
    public long nextDueMillis() {
        return operations == null ? Long.MAX_VALUE : operations.timers().nextDueMillis();
    }

    /** Whether this is an ephemeral agent that has done its one call, and that no stream or fork can need again. */
    public boolean isSpent() {
        return type.isEphemeral()
                && lastInvocation > 0
                && unfinished.isEmpty()
                && !turns.hadStreams()
                && nextDueMillis() == Long.MAX_VALUE;
    }

    /** Readies the timers that are near, and fails a body that has waited too long, so that later calls can start. */
    public void sweep(Duration waitLimit, long nowMillis) {
        if (operations != null) {
            operations.timers().arm();
        }
        OutputPort body = inBody == null ? null : inBody.outcome();
        if (body != null && body.taskHasWaited(waitLimit, nowMillis)) {
            turns.announce(() -> body.taskHasWaited(waitLimit, nowMillis) ? new Entry.TimedOut(body.ref()) : null);
        }
    }

    private Entry.@Nullable Event startNextCall() {
        if (!rulesRecorded) {
            return new Entry.Started(Scheduler.RULES_VERSION);
        }
        return inBody == null ? keeper.takeCall() : null;
    }

    private void deliver(Entry.Event event) {
        switch (event) {
            case Entry.Started(int version) -> {
                if (version != Scheduler.RULES_VERSION) {
                    throw new Fault("its journal was written by a newer Weir. Upgrade Weir", null);
                }
                rulesRecorded = true;
                turns.note(nextCall);
            }
            case Entry.Snapshot snapshot -> {
                lastInvocation = snapshot.lastInvocation();
                restoredInvocation = snapshot.lastInvocation();
                restoredOperation = snapshot.lastOperation();
                restoredBytes = snapshot.state().length;
                instance.reset(snapshot.state());
            }
            case Entry.Revised _ -> {}
            case Entry.Invoked call -> start(call);
            case Entry.OperationEvent e -> operations().deliver(e);
            default -> throw new IllegalArgumentException("A port takes " + event);
        }
    }

    private void start(Entry.Invoked call) {
        if (call.isWithdrawn()) {
            lastInvocation = call.invocation();
            finished(call.invocation());
            turns.note(nextCall);
            return;
        }
        MethodSchema method = type.schema()
                .method(call.method())
                .orElseThrow(() -> new Fault(
                        "call " + call.invocation() + " is to " + call.method() + ", which the code no longer has."
                                + " Put the method back",
                        null));
        turns.forget(nextCall);
        lastInvocation = call.invocation();
        // An ephemeral agent gets a second call only when the id of an expired session is used again.
        if (type.isEphemeral()) {
            instance.reset(null);
        }
        Activity activity = new Activity(
                turns.agentName(),
                type.schema().name() + "." + call.method(),
                call.invocation(),
                call.cause(),
                keeper.tracer());
        inBody = new Invocation(this, turns, call.invocation(), method, new Scope(activity));
        unfinished.put(call.invocation(), inBody);
        inBody.start(call.arguments());
    }

    private Fault explain(Divergence divergence) {
        return new Fault(
                StepNames.explain(divergence, ref -> {
                    if (ref.isOfOperation()) {
                        return "a stream of " + operations().describe(-ref.invocation());
                    }
                    Invocation invocation = unfinished.get(ref.invocation());
                    return invocation == null ? "a stream of call " + ref.invocation() : invocation.describe(ref);
                }),
                null);
    }

    private Operations operations() {
        operations = operations == null ? new Operations(turns, keeper::newPeers, restoredOperation) : operations;
        return operations;
    }

    private AgentHost host() {
        if (host == null) {
            AgentConfig config = turns.stored(
                            "its own configuration",
                            () -> Optional.ofNullable(record.config().applyTo(type)))
                    .orElse(null);
            Self self = new Self(type.schema(), type.classLoader(), config, record.phantom());
            host = new TaskHost(turns.scheduler().call(_ -> operations()), self);
        }
        return host;
    }

    void bodyReturned() {
        inBody = null;
        turns.note(nextCall);
    }

    void finished(long invocation) {
        unfinished.remove(invocation);
        turns.history().remark(new Entry.Done(invocation));
    }

    Object instance() throws InvocationTargetException {
        return instance.get();
    }

    public List<Runnable> farewells() {
        return operations == null ? List.of() : operations.farewells();
    }
}
