package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.StoredHistory;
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

/** Takes one agent from one {@link AgentState} to the next. Guarded by the partition's lock. */
final class AgentLifecycle {
    private static final Logger LOG = LoggerFactory.getLogger(Agent.class);

    final CallQueue queue;
    final LifecycleRecord lifecycleRecord;
    final UpgradePolicy upgrades;
    private final Partition partition;
    private final Streams streams;
    private final Owner owner;
    private final AgentServices services;
    private final Set<Owner> pausedAgents;
    /** Whom to tell if it pauses. */
    private final Set<Consumer<Refusal>> callers = new LinkedHashSet<>();

    private AgentState state = new AgentState.Loading(new CompletableFuture<>());
    /** Kept only until the agent exists, since it holds on to a revision. */
    private @Nullable AgentId named;

    private long chargedBytes;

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
            Set<Owner> pausedAgents) {
        this.services = services;
        this.named = named;
        this.partition = streams.partition();
        this.streams = streams;
        this.owner = owner;
        this.lifecycleRecord = lifecycleRecord;
        this.pausedAgents = pausedAgents;
        this.upgrades = new UpgradePolicy(services.catalog());
        this.queue = new CallQueue(partition, owner, services.memory());
    }

    /** Returns one to load in the place of this one, which is unloaded. */
    AgentLifecycle successor() {
        return new AgentLifecycle(streams, services, owner, named, lifecycleRecord, pausedAgents);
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
        ActiveCode code = state.activeCode();
        long calls = code == null ? 0 : code.invocations().unfinishedCount();
        long bytes =
                state instanceof AgentState.Unloaded ? 0 : MemoryBudget.AGENT_BYTES + calls * MemoryBudget.CALL_BYTES;
        if (bytes != chargedBytes) {
            services.memory().addAgentBytes(bytes - chargedBytes);
            chargedBytes = bytes;
        }
    }

    /** {@code accept} is as for {@link Agent#load}. */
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
                partition.<StoredAgent>load(store -> StoredAgent.read(store, owner, services), stored -> {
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
        run(type, new StoredHistory(streams, record, StoredJournal.empty(owner, start)), false, true);
    }

    private void run(AgentType type, StoredHistory stored, boolean accept, boolean wasAsleep) {
        named = null;
        ActiveCode code = new ActiveCode(type, stored, services, queue, lifecycleRecord, upgrades);
        become(new AgentState.Replaying(code, new CompletableFuture<>()));
        Futures.onOutcome(code.journal.caughtUp(), (_, _) -> {
            StoredJournal journal = stored.journal();
            if (partition.isWritable()) {
                // Where its revision is not kept, the code that is has just replayed it.
                if (accept || journal.start().revision() != type.revision()) {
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
            lifecycleRecord.setRunnable();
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

        become(new AgentState.Paused(
                code,
                refusal,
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
        partition.platform().runInBackground(() -> {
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
        Futures.onOutcome(caller, (_, _) -> {
            synchronized (partition) {
                callers.remove(fail);
            }
        });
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
