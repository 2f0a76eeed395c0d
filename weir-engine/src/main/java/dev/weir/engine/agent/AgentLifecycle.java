package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.Hold;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.ErasureWatch;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Runaway;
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

/** Takes one agent from one {@link AgentState} to the next. Guarded by the partition's lock. */
final class AgentLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    /** A stored agent up to this size is loaded once it has been read, whatever room there is. */
    private static final long SMALL_BYTES = 64 * 1024;

    private static final Backoff RESTARTS = new Backoff(1000, 1000);

    final CallQueue queue;
    final LifecycleRecord lifecycleRecord;
    final UpgradePolicy upgrades;
    final QuarantineRecord quarantineRecord;
    final ErasureWatch erasures;
    private final Partition partition;
    private final Streams streams;
    private final Owner owner;
    private final AgentServices services;
    private final Set<Owner> pausedAgents;
    private final MemoryCharge charge;
    /** Whom to tell if it pauses. */
    private final Set<Consumer<Refusal>> callers = new LinkedHashSet<>();

    private AgentState state = new AgentState.Loading(new CompletableFuture<>());
    /** Kept only until the agent exists, since it holds on to a revision. */
    private @Nullable AgentId named;

    /** The last call that was to be aborted. */
    private long abortedCall;

    /**
     * @param named if given, the agent is created unless it exists
     * @param pausedAgents the partition's, which this keeps up to date for its own agent
     */
    AgentLifecycle(
            Streams streams,
            AgentServices services,
            Owner owner,
            @Nullable AgentId named,
            LifecycleRecord lifecycleRecord,
            ErasureWatch erasures,
            Set<Owner> pausedAgents) {
        this.erasures = erasures;
        this.services = services;
        this.named = named;
        this.partition = streams.partition();
        this.streams = streams;
        this.owner = owner;
        this.lifecycleRecord = lifecycleRecord;
        this.pausedAgents = pausedAgents;
        this.charge = new MemoryCharge(services.memory());
        this.upgrades = new UpgradePolicy(services.catalog());
        this.quarantineRecord = new QuarantineRecord(partition, owner, services);
        this.queue = new CallQueue(partition, owner, services.memory());
    }

    /** Returns one to load in the place of this one, which is unloaded. */
    AgentLifecycle successor() {
        return new AgentLifecycle(streams, services, owner, named, lifecycleRecord, erasures, pausedAgents);
    }

    Owner owner() {
        return owner;
    }

    AgentState state() {
        return state;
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
    void charge() {
        charge.update(state);
    }

    /** Learns that its fields have been measured. */
    void measured() {
        charge();
        long bytesMax = services.limits().agentSizeMax();
        if (state instanceof AgentState.Live(ActiveCode code) && code.size.fieldBytes() > bytesMax) {
            convict(
                    code,
                    new Runaway(
                            "keeps over " + (bytesMax >> 20)
                                    + " MiB in its fields, which is half the heap. Make it keep less, or raise WEIR_MEMORY",
                            0,
                            null));
        }
    }

    void load(LoadMode mode, MemoryBudget.Need need) {
        charge();
        read(need, stored -> {
            queue.restore(stored.calls());
            start(stored, mode);
        });
    }

    /** Only a read tells an agent's size. One for which there is no room is dropped, and read again later. */
    private void read(MemoryBudget.Need need, Consumer<StoredAgent> next) {
        AgentState loading = state;
        CompletableFuture<Boolean> done =
                partition.<StoredAgent>load(store -> StoredAgent.read(store, owner, services), stored -> {
                    if (isStill(loading)
                            && (stored.sizeBytes() <= SMALL_BYTES || admit(need, () -> read(need, next)))) {
                        next.accept(stored);
                    }
                });
        afterwards(done, false, (_, failure) -> pause("Agent " + owner, requireNonNull(failure), null));
    }

    /** Returns whether there is room, and otherwise has something done once there may be. */
    private boolean admit(MemoryBudget.Need need, Runnable again) {
        try {
            services.memory().admit(need);
            return true;
        } catch (NotReady wait) {
            afterwards(wait.until(), true, (_, _) -> again.run());
            return false;
        }
    }

    @SuppressWarnings("ReferenceEquality") // A state that is entered again is another.
    private boolean isStill(AgentState earlier) {
        return state == earlier;
    }

    /** Goes on under the lock, unless the state has changed meanwhile. After a success it does so only if that is wanted. */
    private <T> void afterwards(
            CompletableFuture<T> future, boolean onSuccess, BiConsumer<@Nullable T, @Nullable Throwable> next) {
        AgentState before = state;
        partition.onOutcome(future, (value, failure) -> {
            if (onSuccess || failure != null) {
                partition.runInBackground(() -> {
                    partition.locked(() -> {
                        if (isStill(before)) {
                            next.accept(value, failure);
                        }
                    });
                });
            }
        });
    }

    private void start(StoredAgent stored, LoadMode mode) {
        erasures.add(stored.erasures());
        AgentRecord record = stored.record();
        if (record == null) {
            create(stored.journal().start());
        } else if (stored.type() == null) {
            pause(record.name(), new Fault("its type is not deployed. Deploy " + record.type() + " again", null), null);
        } else {
            StoredJournal journal = mode.accepts() ? stored.journal().accepted() : stored.journal();
            ActiveCode code = prepare(stored.type(), new StoredHistory(streams, record, journal));
            Quarantine quarantine = quarantineRecord.loaded(stored, mode);
            if (quarantine == null) {
                run(code, mode, stored.lifecycle() == null || stored.lifecycle() instanceof Lifecycle.Asleep);
            } else {
                holdBack(code, quarantine);
            }
        }
    }

    /** Its own code is not run, and other code is tried once. */
    private void holdBack(ActiveCode code, Quarantine quarantine) {
        AgentType offered = upgrades.other(code.type());
        if (offered == null || offered.revision() == quarantine.triedRevision() || !partition.isWritable()) {
            pause(code.record().name(), quarantine.toFault(), quarantine);
        } else {
            lifecycleRecord.setRunnable();
            quarantineRecord.write(quarantine.tried(offered.revision()));
            upgrade(code, () -> pause(code.record().name(), quarantine.toFault(), quarantine));
        }
    }

    private void create(ReplayStart first) {
        if (named == null) {
            // It was deleted while it waited to be woken.
            if (partition.isWritable()) {
                lifecycleRecord.setAsleep(Long.MAX_VALUE);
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
        run(
                prepare(type, new StoredHistory(streams, record, StoredJournal.empty(owner, start))),
                LoadMode.AS_STORED,
                true);
    }

    private ActiveCode prepare(AgentType type, StoredHistory stored) {
        named = null;
        ActiveCode code = new ActiveCode(type, stored, services, this);
        become(new AgentState.Replaying(code, new CompletableFuture<>()));
        return code;
    }

    private void run(ActiveCode code, LoadMode mode, boolean wasAsleep) {
        AgentType type = code.type();
        abortedCall = mode.callToAbort();
        partition.onOutcome(code.journal.caughtUp(), (_, _) -> {
            StoredJournal journal = code.execution.stored().journal();
            if (partition.isWritable()) {
                // Where its revision is not kept, the code that is has just replayed it.
                if (mode.accepts() || journal.start().revision() != type.revision()) {
                    journal.startOn(type.revision()).storeLocked(partition, owner, journal.checkpoint());
                }
                if (!wasAsleep) {
                    lifecycleRecord.setRunnable();
                }
            }
            pausedAgents.remove(owner);
            goLive(code);
            if (journal.endPage() > 0) {
                services.observer().replayed();
            }
        });
        partition.onOutcome(code.execution.halted(), (cause, _) -> halted(code, requireNonNull(cause)));
        code.execution.start(code, mode.callToAbort());
    }

    private void goLive(ActiveCode code) {
        become(new AgentState.Live(code));
        partition.onOutcome(code.held(), (_, _) -> upgrade(code, null));
    }

    private void halted(ActiveCode code, Throwable cause) {
        if (!code.equals(state.runningCode())) {
            return;
        }
        quarantineRecord.liftIfOnTrial();
        if (cause instanceof Runaway runaway) {
            services.suspects().strike(owner, runaway);
            restart(code, runaway, () -> {});
        } else if (cause instanceof Fault
                && partition.isWritable()
                && upgrades.other(code.type()) != null
                && !(state instanceof AgentState.Upgrading)) {
            upgrade(code, () -> pause(code.record().name(), cause, null));
        } else {
            pause(code.record().name(), cause, null);
        }
    }

    /** Stops code that has run away, and has it quarantined by the next load. */
    void convict(ActiveCode code, Runaway cause) {
        services.suspects().convict(owner, cause);
        var _ = code.execution.breakOff();
        reload(code, LoadMode.AS_STORED);
    }

    /** Stops code that may be another agent's victim, and loads it afresh after a pause, at the end of which something is done first. */
    Set<Thread> restart(ActiveCode code, Runaway cause, Runnable first) {
        Set<Thread> threads = code.execution.breakOff();
        leave(code);
        String name = code.record().name();
        afterwards(
                partition
                        .pause(RESTARTS.pauseMillis(1, partition.platform().randomLong()))
                        .until(),
                true,
                (_, _) -> {
                    first.run();
                    readAgain(LoadMode.AS_STORED);
                });
        partition.runInBackground(
                () -> LOG.warn("{} is stopped, and loaded afresh: {}.", name, cause.getMessage(), cause.getCause()));
        return threads;
    }

    /** Ends a call that was cancelled and goes on running. Returns false if that has been tried. */
    boolean abort(ActiveCode code, long call) {
        if (abortedCall == call) {
            return false;
        }
        var _ = code.execution.breakOff();
        reload(code, LoadMode.aborting(call));
        return true;
    }

    /** Tries the current code on what the agent has stored. {@code pause} is given if its own code cannot go on. */
    private void upgrade(ActiveCode code, @Nullable Runnable pause) {
        become(new AgentState.Upgrading(code, new CompletableFuture<>()));
        AgentType offered = upgrades.other(code.type());
        if (offered == null || (pause == null && code.wantsReload())) {
            reload(code, LoadMode.AS_STORED);
            return;
        }
        afterwards(UpgradePolicy.plan(code, offered, pause == null), true, (found, failure) -> {
            if (found != null
                    && partition.isWritable()
                    && UpgradePolicy.applyLocked(found.plan(), partition, found.journal(), offered.revision())) {
                erasures.checkpointed();
                reload(code, LoadMode.AS_STORED);
                return;
            }
            if (failure != null) {
                LOG.error("{} could not try revision {}", code.record().name(), offered.revision(), failure);
            }
            if (!(failure instanceof VirtualMachineError || failure instanceof Runaway)
                    || !upgrades.mayRepeat(offered)) {
                upgrades.refuse(
                        code,
                        offered,
                        Objects.requireNonNullElse(
                                found == null ? null : found.plan().reason(), "the try failed"));
            }
            if (pause != null) {
                pause.run();
            } else {
                code.release();
                goLive(code);
                code.execution.poll();
            }
        });
    }

    /** It goes on from what is stored, never from the execution that it had, so a live agent and a recovered one cannot differ. */
    private void reload(ActiveCode code, LoadMode mode) {
        leave(code);
        readAgain(mode);
    }

    private void leave(ActiveCode code) {
        become(new AgentState.Loading(new CompletableFuture<>()));
        code.execution.stop();
        quarantineRecord.liftIfOnTrial();
        if (partition.isWritable()) {
            lifecycleRecord.setRunnable();
        }
    }

    private void readAgain(LoadMode mode) {
        if (admit(MemoryBudget.Need.AGENT, () -> readAgain(mode))) {
            afterwards(
                    partition.durableLocked(),
                    true,
                    (_, _) -> read(MemoryBudget.Need.AGENT, stored -> start(stored, mode)));
        }
    }

    private void pause(String name, Throwable cause, @Nullable Quarantine quarantine) {
        if (state instanceof AgentState.Unloaded
                || state instanceof AgentState.Paused
                || !partition.isLeased()
                || partition.isSpoiled()) {
            return;
        }
        boolean mayPass = (cause instanceof StoreException && !(cause instanceof StoreDamagedException))
                || cause instanceof VirtualMachineError;
        String why = mayPass
                ? name + " cannot be read from the store. Retry later."
                : name + " is paused: "
                        + (cause instanceof Fault ? cause.getMessage() : "it could not run. See the server's log")
                        + ".";
        Refusal refusal = new Refusal(mayPass ? Refusal.Reason.UNAVAILABLE : Refusal.Reason.PAUSED, why);

        ActiveCode code = state.activeCode();

        become(new AgentState.Paused(
                code,
                refusal,
                quarantine,
                mayPass,
                services.catalog().version(),
                partition.platform().nowMillis()));
        pausedAgents.add(owner);
        if (!mayPass && partition.isWritable()) {
            lifecycleRecord.setPaused(
                    new Lifecycle.Paused(why, code == null ? 0 : code.type().revision()));
        }
        LOG.error(why, cause instanceof Fault ? cause.getCause() : cause);
        List<Consumer<Refusal>> waiting = List.copyOf(callers);
        partition.runInBackground(() -> {
            services.observer().paused(why);
            waiting.forEach(caller -> caller.accept(refusal));
        });
    }

    /** Fails the caller's future if the agent pauses before it is done. */
    void failOnPause(CompletableFuture<?> caller) {
        if (state instanceof AgentState.Paused paused) {
            throw paused.refusal();
        }
        Consumer<Refusal> fail = caller::completeExceptionally;
        callers.add(fail);
        partition.onOutcome(caller, (_, _) -> {
            partition.locked(() -> callers.remove(fail));
        });
    }

    /** Tells those who wait for a call that it will not return before the store is released. */
    void turnCallersAway() {
        for (Consumer<Refusal> caller : callers) {
            partition.runInBackground(() -> caller.accept(Hold.postponed()));
        }
    }

    void unload() {
        ActiveCode code = state.activeCode();
        become(new AgentState.Unloaded());
        queue.release();
        quarantineRecord.abandonTrial();
        if (code != null) {
            code.execution.stop();
        }
    }
}
