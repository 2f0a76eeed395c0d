package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.In;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Records;
import dev.weir.engine.core.Tracer;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.execution.ReplayStart;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.Journal;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Fault;
import dev.weir.engine.upgrade.StoredHistory;
import dev.weir.engine.upgrade.UpgradePlan;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An agent that is in memory. It loads, replays its journal and is then live, unless it pauses on the way. Guarded by
 * the partition's lock.
 */
public final class Agent {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    private final Partition partition;
    private final Streams streams;
    private final Owner owner;

    private final AgentServices services;
    private final UpgradePolicy renewer;
    private final CallQueue queue;
    private final Pause pause;
    private final BusyMark busyMark;
    private final StallDetector strain;

    /** Not done while the agent loads, replays or is renewed. */
    private CompletableFuture<Boolean> settled = new CompletableFuture<>();

    /** Kept only until the agent has started, since it holds on to a revision. */
    private @Nullable AgentId named;

    private @Nullable Life life;
    private boolean unloaded;
    private boolean erased;
    private long usedMillis;
    private long chargedBytes;

    /** With {@code named}, the agent is created if it does not exist. */
    Agent(Streams streams, AgentServices services, Owner owner, @Nullable AgentId named, BusyMark busyMark) {
        this.services = services;
        this.named = named;
        this.partition = streams.partition();
        this.streams = streams;
        this.owner = owner;
        this.busyMark = busyMark;
        this.pause = new Pause(partition, services.observer());
        this.renewer = new UpgradePolicy(services);
        this.strain = new StallDetector(partition.platform());
        this.queue = new CallQueue(partition, owner, services.memory());
        this.usedMillis = partition.platform().nowMillis();
    }

    /** Returns an agent to load in the place of this one, which is unloaded. */
    Agent successor() {
        return new Agent(streams, services, owner, named, busyMark);
    }

    Owner owner() {
        return owner;
    }

    /** Brings its part of the node's footprint up to date. */
    private void charge() {
        long calls = life == null ? 0 : life.run().unfinishedCount();
        long bytes = unloaded ? 0 : MemoryBudget.AGENT_BYTES + calls * MemoryBudget.CALL_BYTES;
        if (bytes != chargedBytes) {
            services.memory().addAgentBytes(bytes - chargedBytes);
            chargedBytes = bytes;
        }
    }

    void load() {
        charge();
        CompletableFuture<Boolean> loaded =
                partition.<StoredAgent>load(store -> StoredAgent.read(store, owner, services.catalog()), stored -> {
                    AgentRecord record = stored.record();
                    if (unloaded) {
                        return;
                    }
                    if (record == null) {
                        create(stored.era());
                    } else if (stored.type() == null) {
                        pause(
                                record.name(),
                                new Fault("its type is not deployed. Deploy " + record.type() + " again", null));
                    } else {
                        queue.restore(stored.calls());
                        start(new StoredHistory(streams, owner, record, stored.era()), stored.type());
                    }
                });
        Futures.onOutcome(loaded, (_, failure) -> {
            if (failure != null) {
                synchronized (partition) {
                    pause("Agent " + owner, failure);
                }
            }
        });
    }

    private void create(ReplayStart first) {
        if (named == null) {
            throw In.damaged("agent " + owner + " has streams but no record");
        }
        AgentRecord record = named.toRecord("");
        partition.records().put(AgentRecord.key(owner), AgentRecord.CODEC, record);
        AgentType type = Objects.requireNonNullElse(services.catalog().current(record.type()), named.type());
        ReplayStart era = first.onRevision(type.revision());
        if (!era.equals(ReplayStart.FIRST)) {
            era.storeLocked(partition, owner);
        }
        start(new StoredHistory(streams, owner, record, era), type);
    }

    private void start(StoredHistory past, AgentType type) {
        named = null;
        ReplayStart era = past.era().onRevision(type.revision());
        Journal journal = new Journal(partition, owner, era.firstPage(), () -> {
            // Its revision is not kept on this node, and the code that is has just replayed it.
            if (!era.equals(past.era()) && partition.isWritable()) {
                era.storeLocked(partition, owner);
            }
            settled.complete(true);
            if (life != null && life.journal().pages() > 0) {
                services.observer().replayed();
            }
        });
        Execution run = new Execution(type, past.record(), owner, streams, journal, new Execution.Keeper() {
            @Override
            public Peers newPeers() {
                return services.peers().of(partition, type, past.record(), owner);
            }

            @Override
            public Entry.@Nullable Invoked takeCall() {
                renewIfDue();
                return settled.isDone() ? queue.take() : null;
            }

            @Override
            public void halted(Throwable cause) {
                pause(past.record().name(), cause);
            }

            @Override
            public @Nullable Tracer tracer() {
                return services.observer().tracer();
            }
        });
        life = new Life(new StoredHistory(streams, owner, past.record(), era), type, journal, run);
        run.proceed();
    }

    /** Holds the agent's calls back while it takes a snapshot or tries the current code. */
    private void renewIfDue() {
        renewIfDue(false);
    }

    private void renewIfDue(boolean leaving) {
        Life old = life;
        if (old == null || !settled.isDone() || pause.mayPass() || !partition.isWritable()) {
            return;
        }
        CompletableFuture<UpgradePlan> planned = renewer.planIfDue(old, pause.holds(), !queue.isEmpty(), leaving);
        if (planned != null) {
            settled = new CompletableFuture<>();
            afterwards(planned, plan -> renew(old, plan));
        }
    }

    private void renew(Life old, @Nullable UpgradePlan plan) {
        if (plan == null || (plan.snapshot() == null && plan.type().equals(old.type()))) {
            settled.complete(true);
            old.run().proceed();
            return;
        }
        ReplayStart next = old.endLocked(plan, pause.holds());
        renewer.renewed(plan);
        pause.lift();
        afterwards(
                partition.durableLocked(),
                _ -> start(new StoredHistory(streams, owner, old.past().record(), next), plan.type()));
    }

    /** Goes on under the lock, with null after a failure, unless the agent has left memory. */
    private <T> void afterwards(CompletableFuture<T> future, Consumer<@Nullable T> next) {
        Futures.onOutcome(
                future,
                (value, failure) -> partition.platform().runInBackground(() -> {
                    synchronized (partition) {
                        if (!unloaded) {
                            if (failure != null) {
                                LOG.error("Agent {} goes on as it was, since its renewal failed", owner, failure);
                            }
                            next.accept(value);
                        }
                    }
                }));
    }

    private Execution run() {
        return requireNonNull(life).run();
    }

    /** Returns the code that the agent runs on. Waits for the replay, and for a move if one is due. */
    public AgentType type() {
        renewIfDue();
        requireLive();
        return requireNonNull(life).type();
    }

    public AgentStatus presence() {
        boolean writing = life != null && !life.journal().isReplaying();
        return new AgentStatus(
                true,
                pause(),
                strain.finding(),
                writing ? requireNonNull(life).journal().pages() : Long.MAX_VALUE);
    }

    private void pause(String name, Throwable cause) {
        if (unloaded || !partition.isLeased()) {
            return;
        }
        usedMillis = partition.platform().nowMillis();
        pause.begin(name, cause);
        settled.complete(true);
    }

    /** Returns the number that the next call gets. Waits for the replay, and refuses if no call can be accepted. */
    public long nextInvocation(boolean streaming) {
        requireLive();
        queue.requireRoom();
        charge();
        if (streaming) {
            services.memory().requireRoomForSession(run().unfinishedCount());
        }
        return Math.max(requireNonNull(life).lastInvocation(), queue.lastInvocation()) + 1;
    }

    private void requireSettled() {
        if (!settled.isDone()) {
            throw new NotReady(settled);
        }
    }

    /** Waits for the replay, and refuses if the agent is paused. */
    public void requireLive() {
        requireSettled();
        pause.refuseIfItHolds();
    }

    /** Returns the streams of a call that the code is not done with. Waits for the replay. */
    public List<StreamRef> openStreams(long invocation) {
        requireLive();
        return run().openStreams(invocation);
    }

    /** Returns a call that has not started, be the agent paused or not. Waits for the replay. */
    public Entry.@Nullable Invoked queued(long invocation) {
        requireSettled();
        return queue.find(invocation);
    }

    /** Returns the outcome and the slots of a queued call. */
    public List<Integer> streamsOf(Entry.Invoked call) {
        return requireNonNull(life).streamsOf(call);
    }

    public void withdraw(Entry.Invoked queued) {
        markBusy();
        queue.withdraw(queued);
    }

    /** Waits for the replay. */
    public boolean isRunning(long invocation) {
        requireLive();
        return run().isUnfinished(invocation);
    }

    public void cancelBody(long invocation) {
        markBusy();
        run().cancelBody(invocation);
    }

    /** Queues a call whose number came from {@link #nextInvocation} under the same hold of the lock. */
    public void accept(Entry.Invoked call) {
        markBusy();
        queue.add(call);
        services.observer().called();
        run().proceed();
    }

    /** Fails the caller's future if the agent pauses before it is done. */
    public void failOnPause(CompletableFuture<?> caller) {
        pause.watch(caller);
    }

    /** Makes sure that a restart loads the agent, in the same commit as whatever gives it work. */
    void markBusy() {
        if (!pause.holds()) {
            usedMillis = partition.platform().nowMillis();
        }
        busyMark.set();
    }

    /** Does what is due with time, and returns whether the agent has been of no use for {@code idleMillis}. */
    boolean sweep(long nowMillis, long idleMillis) {
        charge();
        if (life != null) {
            strain.observe(
                    life.past().record().name(),
                    life.run().progress(),
                    life.journal().isReplaying(),
                    nowMillis);
        }
        renewIfDue(nowMillis - usedMillis >= idleMillis);
        if (!settled.isDone()) {
            return false;
        }
        if (!pause.holds()) {
            Execution run = run();
            run.sweep(services.limits().inputWaitTimeout(), nowMillis);
            if (!run.isAtRest() || !queue.isEmpty()) {
                usedMillis = nowMillis;
                return false;
            }
            if (busyMark.isSet()
                    && nowMillis - usedMillis >= Math.min(idleMillis, Records.GRACE_MILLIS)
                    && isJournalDurable()) {
                busyMark.clear(run.nextDueMillis());
                erased |= requireNonNull(life).restLocked();
            }
            if (busyMark.isSet()) {
                return false;
            }
        }
        return (erased || nowMillis - usedMillis >= idleMillis) && isJournalDurable() && queue.isDurable();
    }

    private boolean isJournalDurable() {
        return life == null || life.journal().isDurable();
    }

    long nextDueMillis() {
        return life == null ? Long.MAX_VALUE : life.run().nextDueMillis();
    }

    boolean hasEffectAtWork() {
        return life != null && !pause.holds() && life.run().hasEffectAtWork();
    }

    public List<Runnable> farewells() {
        return life == null ? List.of() : life.run().farewells();
    }

    /** Returns why it is paused, if it is. */
    @Nullable
    String pause() {
        return pause.reason();
    }

    /** Throws {@link NotReady} until another could be loaded in its place. */
    void requireDurable() {
        if (!isJournalDurable() || !queue.isDurable()) {
            throw new NotReady(partition.durableLocked());
        }
    }

    /** Whether the agent is paused by something that may be over by now. */
    boolean deservesRetry() {
        return pause.mayPass();
    }

    void unload() {
        unloaded = true;
        charge();
        queue.release();
        if (life != null) {
            life.run().stop();
        }
        settled.complete(true);
    }
}
