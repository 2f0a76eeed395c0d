package dev.weir.engine.agent;

import dev.weir.engine.core.Hold;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Records;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.execution.Invocations;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.ErasureWatch;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An agent that is in memory, as the rest of the engine sees it. Guarded by the partition's lock. */
public final class Agent {

    private final Partition partition;
    private final AgentServices services;
    private final AgentLifecycle lifecycle;
    private final CallQueue queue;
    private final LifecycleRecord record;
    private final RunawayWatch runaways;
    private long usedMillis;

    /** Whether it has had work since it was loaded. Until then, whoever had it loaded may be on the way to it. */
    private boolean wasUsed;

    Agent(Partition partition, AgentServices services, AgentLifecycle lifecycle) {
        this.partition = partition;
        this.services = services;
        this.lifecycle = lifecycle;
        this.queue = lifecycle.queue;
        this.record = lifecycle.lifecycleRecord;
        this.runaways = new RunawayWatch(partition, services, lifecycle);
        this.usedMillis = partition.platform().nowMillis();
    }

    /** Returns an agent to load in the place of this one, which is unloaded. */
    Agent successor() {
        return new Agent(partition, services, lifecycle.successor());
    }

    Owner owner() {
        return lifecycle.owner();
    }

    void load(LoadMode mode, MemoryBudget.Need need) {
        lifecycle.load(mode, need);
    }

    /** Completes, under the lock, when it has been read from the store. */
    CompletableFuture<Boolean> loaded() {
        return lifecycle.state() instanceof AgentState.Loading loading
                ? loading.over()
                : CompletableFuture.completedFuture(true);
    }

    private void requireSettled() {
        if (lifecycle.state() instanceof AgentState.Passing passing) {
            throw new NotReady(passing.over());
        }
    }

    /** Waits for the replay, and refuses if the agent is paused. */
    ActiveCode live() {
        requireSettled();
        return switch (lifecycle.state()) {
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
                lifecycle.state() instanceof AgentState.Paused paused
                        ? paused.refusal().getMessage()
                        : null,
                runaways.stalls.finding());
    }

    /** Returns the number that the next call gets. Waits for the replay, and refuses if no call can be accepted. */
    public long nextInvocation(boolean streaming) {
        ActiveCode code = live();
        if (services.wakes().hold().isOn() && code.execution.isBodyHeld()) {
            throw Hold.turnedAway();
        }
        queue.requireRoom();
        lifecycle.charge();
        if (streaming) {
            MemoryCharge.requireRoomForSession(
                    services.memory(), code.invocations().unfinishedCount());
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
        ActiveCode code = lifecycle.state().activeCode();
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
        lifecycle.failOnPause(caller);
    }

    /** Makes sure that a restart loads the agent, in the same commit as whatever gives it work. */
    void giveWork() {
        if (!(lifecycle.state() instanceof AgentState.Paused paused) || paused.mayPass()) {
            usedMillis = partition.platform().nowMillis();
            record.setRunnable();
        }
    }

    /** Waits for the replay, and refuses if the agent is paused. */
    boolean hasBegunOperations() {
        return live().execution.hasBegunOperations();
    }

    void tell(ErasureWatch.Wishes wishes) {
        lifecycle.erasures.add(wishes);
    }

    boolean hasOpenCalls() {
        ActiveCode code = lifecycle.state().activeCode();
        return code != null && code.invocations().unfinishedCount() > 0;
    }

    /** Whether cancelling a call may end its quarantine. Waits for the load. */
    public boolean isQuarantinedFor(long call) {
        requireSettled();
        return lifecycle.state() instanceof AgentState.Paused paused
                && paused.quarantine() != null
                && (paused.quarantine().call() == call || paused.quarantine().call() == 0);
    }

    /** Learns that an operator has cancelled a call, and returns whether that call's code is running. */
    public boolean cancelled(long call) {
        runaways.stalls.cancelled(call);
        return live().progress().call() == call;
    }

    /** As {@link Execution#turnOver}. Waits for the replay, and refuses if the agent is paused. */
    public CompletableFuture<Boolean> turnOver() {
        return live().execution.turnOver();
    }

    /** Returns what speaks for it as the one that has filled the heap, if anything does. */
    @Nullable
    HeapSuspect asHeapSuspect(long runningSinceMillis) {
        ActiveCode code = lifecycle.state().runningCode();
        return code == null ? null : HeapSuspect.of(partition, lifecycle, code, runningSinceMillis);
    }

    /** Does what is due with time. */
    void watch(long nowMillis) {
        lifecycle.charge();
        ActiveCode code = lifecycle.state().runningCode();
        if (code != null && runaways.check(code, nowMillis) && lifecycle.state() instanceof AgentState.Live) {
            code.poll();
            Hold hold = services.wakes().hold();
            Duration waitLimit = services.limits().inputWaitTimeout();
            code.execution.sweep(hold.wasOnWithin(waitLimit) ? null : waitLimit, nowMillis);
            if (hold.isOn() && code.execution.isBodyHeld()) {
                lifecycle.turnCallersAway();
            }
        }
    }

    /** Readies it to leave memory, and returns whether it has been of no use for {@code idleMillis}. */
    boolean mayLeave(long nowMillis, long idleMillis) {
        boolean mayLeave = switch (lifecycle.state()) {
            case AgentState.Live(ActiveCode code) -> sweepLive(code, nowMillis, idleMillis);
            case AgentState.Paused paused -> nowMillis - paused.sinceMillis() >= idleMillis;
            case AgentState.Unloaded _ -> true;
            case AgentState.Passing _ -> {
                usedMillis = nowMillis;
                yield false;
            }
        };
        if (!mayLeave
                && lifecycle.state() instanceof AgentState.Live(ActiveCode code)
                && code.size.isOverdue(nowMillis)) {
            code.execution.poll();
        }
        return mayLeave && isDurable();
    }

    private boolean sweepLive(ActiveCode code, long nowMillis, long idleMillis) {
        wasUsed |= record.isRunnable();
        // While the partition drains, work is put off that the next start has to find.
        if (!code.execution.canLeaveMemory() || !queue.isEmpty() || partition.isDraining()) {
            usedMillis = nowMillis;
            return false;
        }
        if (record.isRunnable()
                && nowMillis - usedMillis >= Math.min(idleMillis, Records.GRACE_MILLIS)
                && code.settle()
                && isDurable()) {
            lifecycle.upgrades.allowRetry();
            if (code.retire()) {
                // An erased agent leaves as soon as that is durable.
                usedMillis = 0;
            }
            record.setAsleep(code.execution.nextDueMillis());
        }
        long keptMillis = wasUsed
                ? idleMillis
                : Math.max(
                        idleMillis,
                        Math.min(services.limits().agentIdleTimeout().toMillis(), Records.GRACE_MILLIS));
        return !record.isRunnable() && nowMillis - usedMillis >= keptMillis;
    }

    /** Readies it for an orderly stop, and returns whether nothing is left to do for that. */
    boolean suspend() {
        lifecycle.quarantineRecord.liftIfOnTrial();
        if (!(lifecycle.state() instanceof AgentState.Live(ActiveCode code)) || !record.isRunnable()) {
            return true;
        }
        boolean effectsAreOver = code.execution.suspendEffects();
        code.execution.poll();
        return effectsAreOver && code.settle();
    }

    /** Whether it has caught up, and its journal has the best account of it. */
    boolean isSettled() {
        return lifecycle.state() instanceof AgentState.Live(ActiveCode code)
                ? code.journal.isAudited() || !code.execution.canLeaveMemory()
                : !(lifecycle.state() instanceof AgentState.Passing);
    }

    private boolean isDurable() {
        ActiveCode code = lifecycle.state().activeCode();
        return (code == null || code.journal.isDurable())
                && queue.isDurable()
                && lifecycle.quarantineRecord.isDurable();
    }

    long nextDueMillis() {
        ActiveCode code = lifecycle.state().activeCode();
        return code != null ? code.execution.nextDueMillis() : Long.MAX_VALUE;
    }

    boolean hasEffectAtWork() {
        return lifecycle.state() instanceof AgentState.Live(ActiveCode code) && code.execution.hasEffectAtWork();
    }

    public List<Runnable> farewells() {
        ActiveCode code = lifecycle.state().activeCode();
        return code != null ? code.execution.farewells() : List.of();
    }

    boolean isPaused() {
        return lifecycle.state() instanceof AgentState.Paused;
    }

    boolean isUnloaded() {
        return lifecycle.state() instanceof AgentState.Unloaded;
    }

    /** Throws {@link NotReady} until another could be loaded in its place. */
    void requireDurable() {
        if (!isDurable()) {
            throw new NotReady(partition.durableLocked());
        }
    }

    /** Whether the agent is paused by something that may be over by now, or that a deploy may have mended. */
    boolean deservesRetry() {
        return lifecycle.state() instanceof AgentState.Paused paused
                && (paused.mayPass()
                        || paused.catalogVersion() != services.catalog().version());
    }

    void unload() {
        lifecycle.unload();
    }
}
