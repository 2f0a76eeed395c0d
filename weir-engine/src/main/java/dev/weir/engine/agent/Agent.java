package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Records;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Invocations;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Fault;
import dev.weir.engine.upgrade.UpgradeCheck;
import dev.weir.engine.upgrade.UpgradePlan;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** An agent that is in memory, as the rest of the engine sees it: one {@link AgentState} at a time. Guarded by the partition's lock. */
public final class Agent {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final Partition partition;
    private final Streams streams;
    private final Owner owner;
    private final AgentServices services;
    private final Set<Owner> pausedAgents;
    private final UpgradePolicy upgrades;
    private final CallQueue queue;
    private final LifecycleRecord lifecycle;
    private final StallDetector stalls;
    /** Whom to tell if it pauses. */
    private final Set<Consumer<Refusal>> callers = new LinkedHashSet<>();

    private AgentState state = new AgentState.Loading(new CompletableFuture<>());
    /** Kept only until the agent exists, since it holds on to a revision. */
    private @Nullable AgentId named;

    private long usedMillis;
    private long chargedBytes;

    /**
     * @param named if given, the agent is created unless it exists
     * @param pausedAgents the partition's, which this keeps up to date for itself
     */
    Agent(
            Streams streams,
            AgentServices services,
            Owner owner,
            @Nullable AgentId named,
            LifecycleRecord lifecycle,
            Set<Owner> pausedAgents) {
        this.services = services;
        this.named = named;
        this.partition = streams.partition();
        this.streams = streams;
        this.owner = owner;
        this.lifecycle = lifecycle;
        this.pausedAgents = pausedAgents;
        this.upgrades = new UpgradePolicy(services.catalog());
        this.stalls = new StallDetector(partition.platform());
        this.queue = new CallQueue(partition, owner, services.memory());
        this.usedMillis = partition.platform().nowMillis();
    }

    /** Returns an agent to load in the place of this one, which is unloaded. */
    Agent successor() {
        return new Agent(streams, services, owner, named, lifecycle, pausedAgents);
    }

    Owner owner() {
        return owner;
    }

    private void become(AgentState next) {
        partition.assertLocked();
        AgentState before = state;
        if (!before.mayBecome(next)) {
            throw new AssertionError(before.getClass().getSimpleName() + " cannot become "
                    + next.getClass().getSimpleName());
        }
        state = next;
        charge();
        if (before instanceof AgentState.Passing passing) {
            passing.over().complete(true);
        }
    }

    /** Brings its part of the node's memory budget up to date. */
    private void charge() {
        ActiveCode code = state.activeCode();
        long calls = code == null ? 0 : code.invocations().unfinishedCount();
        long bytes =
                state instanceof AgentState.Unloaded ? 0 : MemoryBudget.AGENT_BYTES + calls * MemoryBudget.CALL_BYTES;
        if (bytes != chargedBytes) {
            services.memory().addAgentBytes(bytes - chargedBytes);
            chargedBytes = bytes;
        }
    }

    /** With {@code accept}, the replay compares no digests, and what it comes to is the agent's past from then on. */
    void load(boolean accept) {
        charge();
        read(stored -> {
            queue.restore(stored.calls());
            start(stored, accept);
        });
    }

    private void read(Consumer<StoredAgent> next) {
        AgentState loading = state;
        afterwards(
                partition.<StoredAgent>load(store -> StoredAgent.read(store, owner, services.catalog()), stored -> {
                    if (isStill(loading)) {
                        next.accept(stored);
                    }
                }),
                false,
                (_, failure) -> pause("Agent " + owner, requireNonNull(failure)));
    }

    @SuppressWarnings("ReferenceEquality") // A state that is entered again is another.
    private boolean isStill(AgentState earlier) {
        return state == earlier;
    }

    /** Goes on under the lock, unless the state has changed meanwhile. After a success it does so only if that is wanted. */
    private <T> void afterwards(
            CompletableFuture<T> future, boolean onSuccess, BiConsumer<@Nullable T, @Nullable Throwable> next) {
        AgentState before = state;
        Futures.onOutcome(future, (value, failure) -> {
            if (onSuccess || failure != null) {
                partition.platform().runInBackground(() -> {
                    synchronized (partition) {
                        if (isStill(before)) {
                            next.accept(value, failure);
                        }
                    }
                });
            }
        });
    }

    private void start(StoredAgent stored, boolean accept) {
        AgentRecord record = stored.record();
        if (record == null) {
            create(stored.journal().start());
        } else if (stored.type() == null) {
            pause(record.name(), new Fault("its type is not deployed. Deploy " + record.type() + " again", null));
        } else {
            StoredJournal journal = accept ? stored.journal().accepted() : stored.journal();
            boolean wasAsleep = stored.lifecycle() == null || stored.lifecycle() instanceof Lifecycle.Asleep;
            run(stored.type(), new StoredHistory(streams, record, journal), accept, wasAsleep);
        }
    }

    private void create(ReplayStart first) {
        if (named == null) {
            // It was deleted while it waited to be woken.
            if (partition.isWritable()) {
                lifecycle.setAsleep(Long.MAX_VALUE);
            }
            unload();
            return;
        }
        AgentRecord record = named.toRecord("");
        partition.records().put(AgentRecord.key(owner), AgentRecord.CODEC, record);
        AgentType type = Objects.requireNonNullElse(services.catalog().current(record.type()), named.type());
        ReplayStart start = StoredJournal.empty(owner, first).startOn(type.revision());
        if (!start.equals(ReplayStart.FIRST)) {
            start.storeLocked(partition, owner, null);
        }
        run(type, new StoredHistory(streams, record, StoredJournal.empty(owner, start)), false, true);
    }

    private void run(AgentType type, StoredHistory stored, boolean accept, boolean wasAsleep) {
        named = null;
        ActiveCode code = new ActiveCode(type, stored, services, queue, lifecycle, upgrades);
        become(new AgentState.Replaying(code, new CompletableFuture<>()));
        Futures.onOutcome(code.journal.caughtUp(), (_, _) -> {
            StoredJournal journal = stored.journal();
            if (partition.isWritable()) {
                // Where its revision is not kept, the code that is has just replayed it.
                if (accept || journal.start().revision() != type.revision()) {
                    journal.startOn(type.revision()).storeLocked(partition, owner, journal.checkpoint());
                }
                if (!wasAsleep) {
                    lifecycle.setRunnable();
                }
            }
            pausedAgents.remove(owner);
            goLive(code);
            if (journal.endPage() > 0) {
                services.observer().replayed();
            }
        });
        Futures.onOutcome(code.execution.halted(), (cause, _) -> halted(code, requireNonNull(cause)));
        code.execution.start(code);
    }

    private void goLive(ActiveCode code) {
        become(new AgentState.Live(code));
        Futures.onOutcome(code.held(), (_, _) -> upgrade(code, null));
    }

    private void halted(ActiveCode code, Throwable cause) {
        if (cause instanceof Fault
                && partition.isWritable()
                && upgrades.other(code.type()) != null
                && !(state instanceof AgentState.Upgrading)) {
            upgrade(code, cause);
        } else {
            pause(code.record().name(), cause);
        }
    }

    /** Tries the current code on what the agent has stored. {@code fault} is why its own code cannot go on, if it cannot. */
    private void upgrade(ActiveCode code, @Nullable Throwable fault) {
        become(new AgentState.Upgrading(code, new CompletableFuture<>()));
        AgentType offered = upgrades.other(code.type());
        if (offered == null || (fault == null && code.wantsReload())) {
            reload(code);
            return;
        }
        record Planned(StoredJournal journal, UpgradePlan plan) {}
        CompletableFuture<Planned> planned = partition
                .durableLocked()
                .thenComposeAsync(
                        _ -> {
                            StoredJournal journal = StoredJournal.load(partition.store(), owner);
                            UpgradeCheck check =
                                    new UpgradeCheck(code.execution.stored().with(journal), code.type(), offered);
                            return (fault == null ? check.plan() : check.planWithoutOwnCode())
                                    .thenApply(plan -> new Planned(journal, plan));
                        },
                        partition.platform()::runInBackground);
        afterwards(planned, true, (found, failure) -> {
            if (found != null
                    && partition.isWritable()
                    && UpgradePolicy.applyLocked(found.plan(), partition, found.journal(), offered.revision())) {
                reload(code);
                return;
            }
            if (failure != null) {
                LOG.error("{} could not try revision {}", code.record().name(), offered.revision(), failure);
            }
            upgrades.refuse(
                    code,
                    offered,
                    Objects.requireNonNullElse(
                            found == null ? null : found.plan().reason(), "the try failed"));
            if (fault != null) {
                pause(code.record().name(), fault);
            } else {
                code.release();
                goLive(code);
                code.execution.poll();
            }
        });
    }

    /** It goes on from what is stored, never from the execution that it had, so a live agent and a recovered one cannot differ. */
    private void reload(ActiveCode code) {
        become(new AgentState.Loading(new CompletableFuture<>()));
        code.execution.stop();
        if (partition.isWritable()) {
            lifecycle.setRunnable();
        }
        afterwards(partition.durableLocked(), true, (_, _) -> read(stored -> start(stored, false)));
    }

    private void pause(String name, Throwable cause) {
        if (state instanceof AgentState.Unloaded || state instanceof AgentState.Paused || !partition.isLeased()) {
            return;
        }
        boolean storeIsAway = cause instanceof StoreException && !(cause instanceof StoreDamagedException);
        String why = storeIsAway
                ? name + " cannot be read from the store. Retry later."
                : name + " is paused: "
                        + (cause instanceof Fault ? cause.getMessage() : "it could not run. See the server's log")
                        + ".";
        Refusal refusal = new Refusal(storeIsAway ? Refusal.Reason.UNAVAILABLE : Refusal.Reason.PAUSED, why);
        boolean mayPass = storeIsAway || cause instanceof VirtualMachineError;
        ActiveCode code = state.activeCode();
        usedMillis = partition.platform().nowMillis();
        become(new AgentState.Paused(code, refusal, mayPass, services.catalog().version()));
        pausedAgents.add(owner);
        if (!mayPass && partition.isWritable()) {
            lifecycle.setPaused(
                    new Lifecycle.Paused(why, code == null ? 0 : code.type().revision()));
        }
        LOG.error(why, cause instanceof Fault ? cause.getCause() : cause);
        List<Consumer<Refusal>> waiting = List.copyOf(callers);
        partition.platform().runInBackground(() -> {
            services.observer().paused(why);
            waiting.forEach(caller -> caller.accept(refusal));
        });
    }

    private void requireSettled() {
        if (state instanceof AgentState.Passing passing) {
            throw new NotReady(passing.over());
        }
    }

    /** Waits for the replay, and refuses if the agent is paused. */
    ActiveCode live() {
        requireSettled();
        return switch (state) {
            case AgentState.Live(ActiveCode code) -> code;
            case AgentState.Paused paused -> throw paused.refusal();
            default -> throw new Refusal(Refusal.Reason.UNAVAILABLE, "The agent is leaving memory. Retry.");
        };
    }

    /** Returns the code that the agent runs on. Waits for the replay, and for a move if one is due. */
    public AgentType type() {
        live().poll();
        return live().type();
    }

    AgentStatus status() {
        return new AgentStatus(
                true,
                state instanceof AgentState.Paused paused ? paused.refusal().getMessage() : null,
                stalls.finding());
    }

    /** Returns the number that the next call gets. Waits for the replay, and refuses if no call can be accepted. */
    public long nextInvocation(boolean streaming) {
        ActiveCode code = live();
        queue.requireRoom();
        charge();
        if (streaming) {
            services.memory().requireRoomForSession(code.invocations().unfinishedCount());
        }
        return Math.max(code.lastInvocation(), queue.lastInvocation()) + 1;
    }

    /** Returns the calls that have started. Waits for the replay, and refuses if the agent is paused. */
    public Invocations invocations() {
        return live().invocations();
    }

    /** Returns a call that has not started, be the agent paused or not. Waits for the replay. */
    public Entry.@Nullable Invoked queued(long invocation) {
        requireSettled();
        return queue.find(invocation);
    }

    /** Returns the outcome and the slots of a queued call. */
    public List<Integer> streamsOf(Entry.Invoked call) {
        ActiveCode code = state.activeCode();
        return code == null ? List.of(0) : code.streamsOf(call);
    }

    public void withdraw(Entry.Invoked queued) {
        giveWork();
        queue.withdraw(queued);
    }

    /** Queues a call whose number came from {@link #nextInvocation} under the same hold of the lock. */
    public void accept(Entry.Invoked call) {
        Invocations invocations = invocations();
        giveWork();
        queue.add(call);
        services.observer().called();
        invocations.proceed();
    }

    /** Fails the caller's future if the agent pauses before it is done. */
    public void failOnPause(CompletableFuture<?> caller) {
        if (state instanceof AgentState.Paused paused) {
            throw paused.refusal();
        }
        Consumer<Refusal> fail = caller::completeExceptionally;
        callers.add(fail);
        Futures.onOutcome(caller, (_, _) -> {
            synchronized (partition) {
                callers.remove(fail);
            }
        });
    }

    /** Makes sure that a restart loads the agent, in the same commit as whatever gives it work. */
    void giveWork() {
        if (!(state instanceof AgentState.Paused paused) || paused.mayPass()) {
            usedMillis = state instanceof AgentState.Paused
                    ? usedMillis
                    : partition.platform().nowMillis();
            lifecycle.setRunnable();
        }
    }

    /** Does what is due with time, and returns whether the agent has been of no use for {@code idleMillis}. */
    boolean sweep(long nowMillis, long idleMillis) {
        charge();
        if (state.activeCode() instanceof ActiveCode code) {
            stalls.observe(code.record().name(), code.execution.progress(), code.journal.isReplaying(), nowMillis);
            if (state instanceof AgentState.Live) {
                code.poll();
            }
        }
        boolean mayLeave = switch (state) {
            case AgentState.Live(ActiveCode code) -> sweepLive(code, nowMillis, idleMillis);
            case AgentState.Paused _ -> nowMillis - usedMillis >= idleMillis;
            case AgentState.Unloaded _ -> true;
            case AgentState.Passing _ -> false;
        };
        return mayLeave && isDurable();
    }

    private boolean sweepLive(ActiveCode code, long nowMillis, long idleMillis) {
        code.execution.sweep(services.limits().inputWaitTimeout(), nowMillis);
        // While the partition drains, work is put off that the next start has to find.
        if (!code.execution.canLeaveMemory() || !queue.isEmpty() || partition.isDraining()) {
            usedMillis = nowMillis;
            return false;
        }
        if (lifecycle.isRunnable()
                && nowMillis - usedMillis >= Math.min(idleMillis, Records.GRACE_MILLIS)
                && code.settle()
                && isDurable()) {
            upgrades.allowRetry();
            if (code.retire()) {
                // An erased agent leaves as soon as that is durable.
                usedMillis = 0;
            }
            lifecycle.setAsleep(code.execution.nextDueMillis());
        }
        return !lifecycle.isRunnable() && nowMillis - usedMillis >= idleMillis;
    }

    /** Readies it for an orderly stop, and returns whether nothing is left to do for that. */
    boolean suspend() {
        if (!(state instanceof AgentState.Live(ActiveCode code)) || !lifecycle.isRunnable()) {
            return true;
        }
        code.execution.suspendEffects();
        code.execution.poll();
        return code.settle();
    }

    /** Whether it has caught up, and its journal has the best account of it. */
    boolean isSettled() {
        return state instanceof AgentState.Live(ActiveCode code)
                ? code.journal.isAudited() || !code.execution.canLeaveMemory()
                : !(state instanceof AgentState.Passing);
    }

    private boolean isDurable() {
        return (!(state.activeCode() instanceof ActiveCode code) || code.journal.isDurable()) && queue.isDurable();
    }

    long nextDueMillis() {
        return state.activeCode() instanceof ActiveCode code ? code.execution.nextDueMillis() : Long.MAX_VALUE;
    }

    boolean hasEffectAtWork() {
        return state instanceof AgentState.Live(ActiveCode code) && code.execution.hasEffectAtWork();
    }

    public List<Runnable> farewells() {
        return state.activeCode() instanceof ActiveCode code ? code.execution.farewells() : List.of();
    }

    boolean isPaused() {
        return state instanceof AgentState.Paused;
    }

    boolean isUnloaded() {
        return state instanceof AgentState.Unloaded;
    }

    /** Throws {@link NotReady} until another could be loaded in its place. */
    void requireDurable() {
        if (!isDurable()) {
            throw new NotReady(partition.durableLocked());
        }
    }

    /** Whether the agent is paused by something that may be over by now, or that a deploy may have mended. */
    boolean deservesRetry() {
        return state instanceof AgentState.Paused paused
                && (paused.mayPass()
                        || paused.catalogVersion() != services.catalog().version());
    }

    void unload() {
        ActiveCode code = state.activeCode();
        become(new AgentState.Unloaded());
        queue.release();
        if (code != null) {
            code.execution.stop();
        }
    }
}
