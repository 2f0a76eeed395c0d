package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.AgentHost;
import dev.weir.engine.core.Cause;
import dev.weir.engine.core.Hold;
import dev.weir.engine.core.Tracer;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Divergence;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.operation.BusyEffect;
import dev.weir.engine.operation.NotedOnce;
import dev.weir.engine.operation.Operations;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.operation.Self;
import dev.weir.engine.operation.TaskHost;
import dev.weir.engine.port.CallAbort;
import dev.weir.engine.port.EventLoop;
import dev.weir.engine.port.EventSource;
import dev.weir.engine.port.TurnBoundary;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Activity;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Progress;
import dev.weir.engine.task.Scope;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.state.fields.StateException;
import java.lang.reflect.InvocationTargetException;
import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An agent's code in memory, from a checkpoint or its constructor until it is stopped. It is given the recorded events and
 * then new ones, and cannot tell them apart. It calls nobody back: its owner watches {@link #halted}. Guarded by the
 * partition's lock, except for the agent's object.
 */
public final class Execution {
    final Turns turns;
    final Operations operations;
    final CheckpointBuilder builder;
    private final AgentType type;
    private final StoredHistory stored;
    private final Instance instance;
    private final Invocations invocations;
    private final NotedOnce once = new NotedOnce();
    private final CompletableFuture<Throwable> halted = new CompletableFuture<>();
    /** How often a task had got the turn when the rebuild was over. */
    private long grantsWhenRebuilt = -1;

    private boolean hasDrawn;
    /** Touched only by the task that has the turn. */
    private @Nullable AgentHost host;

    /**
     * What a live execution is joined to.
     *
     * @param peers its own way to other agents, which is asked for only once it is live
     */
    public record Links(
            CallSource calls,
            Supplier<Peers> peers,
            @Nullable Tracer tracer) {
        /** For one that is never live. */
        public static final Links NONE = new Links(
                () -> null,
                () -> {
                    throw new IllegalStateException("A dry run is never live");
                },
                null);
    }

    /** With {@code strict}, a value that does not fit the code's types stops it, so that a renamed member is noticed. */
    public Execution(AgentType type, StoredHistory stored, History history, Links links, boolean strict) {
        this.type = type;
        this.stored = stored;
        this.turns = new Turns(
                stored.record().name(),
                stored.owner(),
                stored.streams(),
                history,
                type.classLoader(),
                type.revision() > 0 && !strict);
        this.instance = new Instance(type, stored.record(), turns);
        this.invocations = new Invocations(type, turns, instance, links.calls(), links.tracer());
        this.operations = new Operations(turns, links.peers(), stored.record().confinement());
        this.builder = new CheckpointBuilder(invocations, operations, once);
    }

    /** {@code boundary} is null for one that is never live. */
    public void start(@Nullable TurnBoundary boundary) {
        start(boundary, 0);
    }

    /** {@code callToAbort} is as for {@link CallAbort#prepare}. */
    public void start(@Nullable TurnBoundary boundary, long callToAbort) {
        turns.abort()
                .prepare(
                        callToAbort,
                        call -> requireNonNull(invocations.find(call)).cancelOutputs());
        turns.loop().connect(new EventLoop.Parts(this::deliver, this::host, boundary));
        turns.partition().onOutcome(turns.halt().watch(instance::release), (cause, _) -> {
            Throwable explained = cause instanceof Divergence divergence ? explain(divergence) : cause;
            stop();
            halted.complete(requireNonNull(explained));
        });
        Checkpoint checkpoint = stored.journal().checkpoint();
        if (checkpoint != null) {
            turns.loop()
                    .setHistory(new Rebuild(
                            this,
                            checkpoint,
                            turns.history(),
                            stored.journal().stretch().isEmpty()));
        }
        invocations.proceed();
    }

    /** Completes under the lock, with the cause, when it has stopped because the agent cannot go on. */
    public CompletableFuture<Throwable> halted() {
        return halted;
    }

    /** Ends the tasks with all that they still do discarded, and cancels the effects. */
    public void stop() {
        turns.loop().stop();
        operations.stop();
        invocations.unfinished().forEach(Invocation::drop);
        instance.release();
    }

    /** Like {@link #stop}, and breaks off at once whatever of its code is computing. Returns those threads. */
    public Set<Thread> breakOff() {
        Set<Thread> threads = new LinkedHashSet<>(
                busyEffects().stream().map(BusyEffect::thread).toList());
        threads.forEach(thread -> turns.partition().platform().reclaim(thread, 0));
        Optional.ofNullable(progress(0).thread()).ifPresent(threads::add);
        turns.scheduler().reclaimThread(0);
        stop();
        return threads;
    }

    public List<BusyEffect> busyEffects() {
        return operations.busyEffects();
    }

    /** Returns whether it had run out of memory, and has now halted for that. */
    public boolean finishHalt() {
        return turns.halt().finishLocked();
    }

    public boolean hasLargeValue() {
        return turns.memory().hasLargeValue();
    }

    /** As {@link EventLoop#turnOver}. */
    public CompletableFuture<Boolean> turnOver() {
        return turns.loop().turnOver();
    }

    /** Has it look for something to do, unless a task has the turn. */
    public void poll() {
        turns.loop().dispatch();
    }

    public AgentType type() {
        return type;
    }

    public StoredHistory stored() {
        return stored;
    }

    public Invocations invocations() {
        return invocations;
    }

    /** {@code steps} counts those that it has taken. */
    public Progress progress(long steps) {
        return turns.scheduler().progress(turns.loop().isIdle(), steps);
    }

    /** Whether every task is at a rest point. The one that has the turn counts if it is about to read. */
    public boolean isAtRest() {
        return builder.isAtRest();
    }

    /** Whether only a new call, a change to one of its streams or a distant timer can make the agent do anything. */
    public boolean canLeaveMemory() {
        return turns.loop().isIdle() && invocations.noBodyAwaitsOutsider() && operations.areAtRest();
    }

    /** Whether another execution could take over between two turns, and lose nothing. */
    public boolean canBeReplaced() {
        return !operations.haveAttemptRunning() && !instance.awaitsSnapshot();
    }

    /** Whether nothing is left of any call: no task, no effect, no timer. */
    public boolean isQuiescent() {
        // The last task is gone from here a moment before its turn is closed.
        return turns.loop().isIdle() && invocations.unfinishedCount() == 0 && operations.areAllFinished();
    }

    /** Whether this is an ephemeral agent that has done its one call, and that no stream or fork can need again. */
    public boolean isSpent() {
        return type.isEphemeral()
                && invocations.last() > 0
                && invocations.unfinishedCount() == 0
                && !turns.ports().hadStreams()
                && nextDueMillis() == Long.MAX_VALUE;
    }

    /** Whether an effect, a call to another agent, a near timer or the news of one keeps it from rest. */
    public boolean hasWorkUnderWay() {
        return !isAtRest() && (!operations.areAtRest() || turns.sources().has(EventSource.Work.UNDER_WAY));
    }

    public boolean hasBegunOperations() {
        return operations.lastNumber() > 0;
    }

    public boolean hasEffectAtWork() {
        return operations.haveEffectAtWork();
    }

    /** Breaks the running attempts off so that they do not count, since the node is stopping. Returns false while an outcome is on its way. */
    public boolean suspendEffects() {
        return operations.suspendEffects();
    }

    /** When the earliest timer is due, or {@link Long#MAX_VALUE}. What is held is overdue, and no alarm rings before the release. */
    public long nextDueMillis() {
        return operations.timers().isAnyHeld()
                ? Hold.DUE_MILLIS
                : operations.timers().nextDueMillis();
    }

    /** Has to come before it is live. */
    public void obey(Hold hold) {
        operations.timers().obey(hold);
    }

    /** Whether no call can start or return before the store is released. */
    public boolean isBodyHeld() {
        return operations.timers().isAnyHeld() && turns.loop().isIdle() && invocations.isInBody();
    }

    /** Readies the timers that are near and what was held, and fails a body that has waited too long, if there is a limit. */
    public void sweep(@Nullable Duration waitLimit, long nowMillis) {
        operations.timers().arm();
        operations.timers().resumeHeld();
        if (waitLimit != null) {
            invocations.timeOutBody(waitLimit, nowMillis);
        }
    }

    public List<Runnable> farewells() {
        return operations.farewells();
    }

    /**
     * Looks at a dry run that stands still for good: between two turns, or with {@code midTurn} in a step that never
     * returns. The future completes outside the lock, unless the execution halts.
     */
    public CompletableFuture<Inspection> inspect(boolean midTurn) {
        // Whatever its rest points are, code that has just been rebuilt can be rebuilt again.
        boolean unchanged = grantsWhenRebuilt == turns.scheduler().grants();
        String busy = midTurn
                ? Objects.requireNonNullElse(builder.obstacle(), "it is in the middle of a turn")
                : builder.obstacle();
        Supplier<byte[]> capture = busy == null ? builder.prepareCapture() : null;
        NavigableMap<Long, String> methods = new TreeMap<>();
        invocations
                .unfinished()
                .forEach(call -> methods.put(call.number(), call.method().name()));
        CompletableFuture<Inspection> found = new CompletableFuture<>();
        turns.startThread(() -> {
            try {
                String obstacle = busy;
                byte[] state = null;
                try {
                    // Its id and its own configuration may not fit either.
                    var _ = instance.id();
                    var _ = config();
                    state = capture == null ? null : capture.get();
                } catch (StateException e) {
                    obstacle = e.getMessage();
                    state = unchanged && !builder.carriesValues() ? builder.lastState() : null;
                }
                found.complete(
                        state != null
                                ? new Inspection(takeWhole(state), null, false, Map.of(), methods)
                                : new Inspection(null, obstacle, busy != null, instance.digests(), methods));
            } catch (Throwable e) {
                turns.halt().by(e);
            }
        });
        return found;
    }

    /** Returns the digests of the fields. It runs the application's code, outside the lock, while no task runs. */
    public Map<String, Integer> digests() {
        return instance.digests();
    }

    private Checkpoint takeWhole(byte[] state) {
        return turns.partition().lockedGet(() -> builder.take(state, true));
    }

    private void deliver(Entry.Event event) {
        switch (event) {
            case Entry.Started(int version) -> invocations.started(version);
            case Entry.Snapshot snapshot -> {
                invocations.restoreLast(snapshot.lastInvocation());
                operations.restoreNumber(snapshot.lastOperation());
                instance.reset(snapshot.state());
            }
            case Entry.Restored _ -> {
                spawn(this::restoreSnapshot);
                invocations.lookForCall();
            }
            case Entry.Audited audit -> spawn(() -> check(audit));
            case Entry.Revised _ -> {}
            case Entry.Invoked call -> invocations.start(call);
            case Entry.OperationEvent e -> operations.deliver(e);
            default -> throw new IllegalArgumentException("A port takes " + event);
        }
    }

    /** Starts a task of the engine's own, which belongs to no call. */
    void spawn(Runnable body) {
        turns.scheduler().spawn(new Scope(new Activity(turns.agentName(), "", 0, Cause.NONE, null)), body, () -> {
            throw new Fault("its constructor or restore does too much. Move that into a method", null);
        });
    }

    private void restoreSnapshot() {
        try {
            var _ = instance.get();
        } catch (InvocationTargetException e) {
            throw new IllegalStateException("Only a first construction throws this", e);
        }
    }

    /** Runs as a task. */
    private void check(Entry.Audited audit) {
        // Under the same code, a field can differ only by what the application has declared harmless, such as a logged
        // time.
        Optional<String> field = audit.code() == type.code().digest()
                ? Optional.empty()
                : Inspection.differingField(audit.fields(), instance.digests());
        if (field.isPresent() || audit.outputs() != turns.outputDigest()) {
            throw StepNames.otherValues(field.map(name -> "its field " + name + " comes out with another value")
                    .orElse("one of its earlier results, items or effects has another value"));
        }
    }

    /** Ends a rebuild. */
    void restored(Checkpoint checkpoint, Checkpoint.Context context, boolean drew) {
        invocations.restoreLast(checkpoint.lastInvocation());
        operations.restore(checkpoint);
        turns.ports().restore(checkpoint);
        once.restore(context);
        builder.restored(checkpoint);
        grantsWhenRebuilt = turns.scheduler().grants();
        hasDrawn = drew;
    }

    /** Returns, once, whether the rebuild got values that are stored nowhere. */
    boolean takeDrawn() {
        boolean was = hasDrawn;
        hasDrawn = false;
        return was;
    }

    private Fault explain(Divergence divergence) {
        return StepNames.explain(
                divergence, !stored.journal().stretch().digests().isEmpty(), ref -> {
                    if (ref.isOfOperation()) {
                        return "a stream of " + operations.describe(-ref.invocation());
                    }
                    Invocation invocation = invocations.find(ref.invocation());
                    return invocation == null ? "a stream of call " + ref.invocation() : invocation.describe(ref);
                });
    }

    private @Nullable AgentConfig config() {
        stored.record().config().reservedIn(type).ifPresent(name -> {
            throw turns.fail(new Fault(
                    "a client token has set its '" + name
                            + "', which may decide where this code sends a secret. Mark that"
                            + " field @ClientSettable if it cannot, or delete the agent",
                    null));
        });
        return turns.values()
                .stored(
                        "its own configuration",
                        () -> Optional.ofNullable(stored.record().config().applyTo(type)))
                .orElse(null);
    }

    private AgentHost host() {
        if (host == null) {
            host = new TaskHost(
                    operations,
                    new Self(
                            type.schema(),
                            type.classLoader(),
                            config(),
                            stored.record().phantom(),
                            instance::digestOfCaptures),
                    once);
        }
        return host;
    }
}
