package dev.weir.engine.retention;

import dev.weir.engine.agent.Agent;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.ErasureRequest;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.session.CallKeys;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

/** Erases agents. It fences them off, reads what they have from the store, and deletes all that in one commit. Thread-safe. */
public final class Eraser {
    private static final Set<Table> OF_AGENTS = EnumSet.of(
            Table.AGENTS,
            Table.JOURNALS,
            Table.REPLAY_STARTS,
            Table.CHECKPOINTS,
            Table.FORMAT_1_STARTS,
            Table.QUEUED_CALLS,
            Table.LIFECYCLES,
            Table.QUARANTINES,
            Table.ATTACHMENTS,
            Table.SESSION_STREAMS,
            Table.ATTEMPTS,
            Table.SENT_CALLS,
            Table.HEADS,
            Table.CHUNKS,
            Table.PRODUCERS,
            Table.FORKS,
            Table.FORK_REFERENCES,
            Table.TRIM_POINTS,
            Table.ERASURES,
            Table.AGEING_AGENTS);

    /** What a spent agent leaves, so that none of its names starts afresh and its forks can still be found. */
    private static final Set<Table> NAMES = EnumSet.of(Table.SESSIONS, Table.SCHEDULED_CALLS, Table.LINEAGES);

    private final Partitions partitions;

    /** For each partition, the last job that deletes in it. Guarded by this. */
    private final Map<Integer, CompletableFuture<?>> lastJobs = new HashMap<>();

    public Eraser(Partitions partitions) {
        this.partitions = partitions;
    }

    /** Runs a job in the background, once no other deletes in the owner's partition. */
    synchronized <T> CompletableFuture<T> inTurn(Owner owner, Supplier<CompletableFuture<T>> job) {
        CompletableFuture<T> done = lastJobs.getOrDefault(owner.partition(), CompletableFuture.completedFuture(true))
                .handle((_, _) -> true)
                .thenComposeAsync(_ -> job.get(), partitions.platform()::runInBackground);
        lastJobs.put(owner.partition(), done);
        return done;
    }

    /** Erases an agent, whatever it is doing, with its streams and all that descends from it by forks. Gives how many agents that were. */
    public CompletableFuture<Integer> delete(Owner owner) {
        return inTurn(owner, () -> new Erasure(partitions.of(owner), false).run(owner, () -> true));
    }

    /** Erases a spent agent but for its names, if a test under the lock passes. It has to be the caller's turn. */
    CompletableFuture<Boolean> retire(LoadedPartition loaded, Owner owner, BooleanSupplier isUndisturbed) {
        return new Erasure(loaded, true).run(owner, isUndisturbed).thenApply(_ -> true);
    }

    /** Its steps run one after another. */
    private static final class Erasure {
        private final LoadedPartition loaded;
        private final Partition partition;
        private final Store store;
        private final boolean keepsNames;
        private final Set<Owner> fenced = new LinkedHashSet<>();
        private final List<Owner> evicted = new ArrayList<>();
        private final List<Runnable> farewells = new ArrayList<>();
        private final Set<Owner> awaitingSenders = new LinkedHashSet<>();
        private final Set<ErasureRequest> ofSources = new LinkedHashSet<>();
        private boolean removesKeys;

        Erasure(LoadedPartition loaded, boolean keepsNames) {
            this.loaded = loaded;
            this.partition = loaded.partition();
            this.store = partition.store();
            this.keepsNames = keepsNames;
        }

        CompletableFuture<Integer> run(Owner owner, BooleanSupplier wanted) {
            return fence(List.of(owner), wanted).whenComplete((_, failure) -> {
                synchronized (partition) {
                    fenced.forEach(partition.fences()::lift);
                }
                if (failure != null) {
                    evicted.forEach(agent -> {
                        var _ = loaded.wake(agent);
                    });
                } else {
                    farewells.forEach(partition.platform()::runInBackground);
                }
            });
        }

        /** Once a generation is fenced off and durable, it can get no more forks. */
        private CompletableFuture<Integer> fence(List<Owner> generation, BooleanSupplier wanted) {
            return partition
                    .submit(() -> {
                        partition.requireWritable();
                        if (wanted.getAsBoolean()) {
                            for (Owner owner : generation) {
                                fenced.add(owner);
                                partition.fences().raise(owner);
                                Agent agent = loaded.agents().inMemory(owner);
                                if (agent != null) {
                                    farewells.addAll(agent.farewells());
                                }
                                if (loaded.agents().evict(owner)) {
                                    evicted.add(owner);
                                }
                            }
                        }
                        return !fenced.isEmpty();
                    })
                    .thenComposeAsync(
                            any -> {
                                List<Owner> copies = keepsNames
                                        ? List.of()
                                        : generation.stream()
                                                .flatMap(owner -> Lineage.copiesOf(store, owner).stream())
                                                .filter(copy -> !fenced.contains(copy))
                                                .toList();
                                return !any
                                        ? CompletableFuture.completedFuture(0)
                                        : copies.isEmpty() ? erase() : fence(copies, wanted);
                            },
                            partition.platform()::runInBackground);
        }

        private CompletableFuture<Integer> erase() {
            Removal removal = new Removal(store);
            Map<Owner, TrimPoint> tombstones = new LinkedHashMap<>();
            int agents = (int) fenced.stream()
                    .filter(owner -> store.get(AgentRecord.key(owner).bytes()) != null)
                    .count();
            for (Owner owner : fenced) {
                TrimPoint tombstone = TrimPoint.ofErased(survey(owner, removal));
                OF_AGENTS.forEach(table -> removal.table(table, owner));
                boolean needed =
                        keepsNames ? forgetKeys(owner, tombstone, removal) : forgetNames(owner, tombstone, removal);
                if (needed && tombstone.lastCall() > 0) {
                    tombstones.put(owner, tombstone);
                }
            }
            List<Key> alarms = keepsNames ? List.of() : loaded.alarms().storedFor(fenced);
            return partition.submit(() -> {
                partition.requireRoomLocked();
                fenced.forEach(loaded.streams()::forget);
                fenced.forEach(partition.records()::forget);
                alarms.forEach(partition.records()::delete);
                removal.writeLocked(partition);
                if (removesKeys) {
                    CallKeys.noteRemovalLocked(partition);
                }
                awaitingSenders.forEach(owner -> CallKeys.revisitLocked(partition, owner));
                ofSources.forEach(request -> request.makeLocked(loaded.alarms()));
                tombstones.forEach((owner, trimPoint) ->
                        partition.records().put(TrimPoint.key(owner), TrimPoint.CODEC, trimPoint));
                return agents;
            });
        }

        /** Returns the number of an agent's last call, and notes how much it has. */
        private long survey(Owner owner, Removal removal) {
            LongAccumulator lastCall = new LongAccumulator(Math::max, 0);
            LongAdder bytes = new LongAdder();
            try {
                ReplayStart start = ReplayStart.latest(store, owner);
                lastCall.accumulate(Math.max(
                        start.lastInvocation(), TrimPoint.load(store, owner).lastCall()));
                Scans.forEach(
                        store,
                        Table.QUEUED_CALLS.key(owner).toKey(),
                        call -> lastCall.accumulate(Key.trailingNumber(call.key())));
                Scans.forEach(store, Table.HEADS.key(owner).toKey(), head -> {
                    lastCall.accumulate(StreamId.readKey(new In(head.key(), Table.PREFIX_BYTES))
                            .ref()
                            .invocation());
                    bytes.add(Removal.sizeOf(head));
                    StreamHead.CODEC.decode(head.value()).inherited().forEach(segment -> unshare(segment.stream()));
                });
                JournalPage.forEach(
                        store,
                        owner,
                        start.page(),
                        page -> page.entries().forEach(entry -> {
                            if (entry instanceof Entry.Invoked call) {
                                lastCall.accumulate(call.invocation());
                                bytes.add(call.arguments().length);
                            }
                        }));
            } catch (StoreDamagedException _) {
                // Deleting is the way out for a damaged agent.
            }
            removal.frees(bytes.sum());
            return lastCall.get();
        }

        /** The items of a deleted stream may have stayed only for a fork that now goes. */
        private void unshare(StreamId source) {
            if (!fenced.contains(source.owner())
                    && !source.ref().isOfOperation()
                    && StreamHead.load(store, source).deleted()) {
                ofSources.add(new ErasureRequest(source.owner(), source.ref().invocation(), false));
            }
        }

        private boolean forgetNames(Owner owner, TrimPoint tombstone, Removal removal) {
            Lineage lineage = Lineage.of(store, owner);
            if (lineage != null) {
                removal.key(lineage.listing(owner));
            }
            NAMES.forEach(table -> removal.table(table, owner));
            // An agent that sends its call again must not bring this one back. Such keys are random, and tell nothing.
            removeKeys(owner, tombstone, removal);
            return true;
        }

        /** Returns whether anything that stays names one of the calls. */
        private boolean forgetKeys(Owner owner, TrimPoint tombstone, Removal removal) {
            Key sessions = Table.SESSIONS.key(owner).toKey();
            return removeKeys(owner, tombstone, removal)
                    || !store.scan(sessions.bytes(), sessions.prefixEnd().bytes(), 1, 1)
                            .isEmpty();
        }

        /** Removes the keys that nobody needs, and returns whether any stays. */
        private boolean removeKeys(Owner owner, TrimPoint tombstone, Removal removal) {
            AtomicBoolean stays = new AtomicBoolean();
            Scans.forEach(store, Table.IDEMPOTENCY_KEYS.key(owner).toKey(), key -> {
                CallKeys.Need need = CallKeys.needOf(key.value(), tombstone, store);
                if (need == CallKeys.Need.SENDER_UNFINISHED) {
                    awaitingSenders.add(owner);
                }
                // The tombstone of a damaged agent may not cover all of its calls.
                if (need == CallKeys.Need.NONE || (need == CallKeys.Need.OUTCOME_KEPT && !keepsNames)) {
                    removal.key(key.key());
                    removesKeys |= CallKeys.isOfAnAgent(key.value());
                } else {
                    stays.set(true);
                }
            });
            return stays.get();
        }
    }
}
