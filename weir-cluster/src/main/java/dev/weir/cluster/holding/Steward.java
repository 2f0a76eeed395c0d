package dev.weir.cluster.holding;

import dev.weir.cluster.postgres.PostgresStore;
import dev.weir.cluster.postgres.Registry;
import dev.weir.cluster.postgres.Roster;
import dev.weir.engine.node.PartitionOwnership;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;

/** Claims the partitions that this node is meant to have and does not, and releases the others. Thread-safe. */
public final class Steward implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(200);

    private final PostgresStore store;
    private final Registry registry;
    private final Heartbeat heartbeat;
    private final PartitionOwnership ownership;
    private final Loop loop = new Loop("take or hand over partitions", INTERVAL, this::reconcile);

    /** A partition that is in neither is not wanted either. */
    private final Set<Integer> wanted = ConcurrentHashMap.newKeySet();

    private final Map<Integer, Parting> partings = new ConcurrentHashMap<>();

    /** Confined to the loop. */
    private final Map<Integer, CompletableFuture<Boolean>> closing = new HashMap<>();

    private volatile boolean interruptedEffects;

    private record Parting(Duration grace, CompletableFuture<Boolean> released) {}

    public Steward(PostgresStore store, Registry registry, Heartbeat heartbeat, PartitionOwnership ownership) {
        this.store = store;
        this.registry = registry;
        this.heartbeat = heartbeat;
        this.ownership = ownership;
        loop.start();
    }

    public void keep(int partition) {
        wanted.add(partition);
        loop.wake();
    }

    /** The future is done once another node can claim the partition, or will be able to when the lease runs out. */
    public CompletableFuture<Boolean> giveUp(int partition, Duration grace) {
        Parting parting = partings.computeIfAbsent(partition, _ -> new Parting(grace, new CompletableFuture<>()));
        wanted.remove(partition);
        loop.wake();
        return parting.released();
    }

    /** Whether a partition was closed under running effects, since this was last asked. */
    public boolean takeInterruptions() {
        boolean any = interruptedEffects;
        interruptedEffects = false;
        return any;
    }

    private void reconcile() {
        Tenure tenure = heartbeat.tenure();
        Map<Integer, Parting> closed = new HashMap<>();
        partings.forEach((number, parting) -> {
            CompletableFuture<Boolean> drained = closing.computeIfAbsent(
                    number, _ -> ownership.handOver(number, parting.grace()).whenComplete((_, _) -> loop.wake()));
            if (drained.isDone()) {
                interruptedEffects |= !drained.join();
                closed.put(number, parting);
            }
        });
        release(tenure, closed);
        claim(tenure);
    }

    private void release(Tenure tenure, Map<Integer, Parting> closed) {
        Set<Integer> free = new HashSet<>(closed.keySet());
        // An earlier release may have failed, or a claim have been carried out after it was given up on.
        List<Roster.Holding> rows = heartbeat.roster().partitions();
        for (int number = 0; number < rows.size(); number++) {
            if (tenure.id().equals(rows.get(number).node()) && !wanted.contains(number) && !ownership.has(number)) {
                free.add(number);
            }
        }
        try {
            if (!free.isEmpty() && tenure.isValid()) {
                registry.release(tenure.id(), free);
                heartbeat.hurry();
            }
        } finally {
            closed.forEach((number, parting) -> {
                closing.remove(number);
                partings.remove(number);
                parting.released().complete(true);
            });
        }
    }

    private void claim(Tenure tenure) {
        Set<Integer> missing = wanted.stream()
                .filter(number -> !ownership.has(number) && !partings.containsKey(number))
                .collect(Collectors.toSet());
        if (missing.isEmpty() || !tenure.isValid()) {
            return;
        }
        ownership
                .take(() -> {
                    Map<Integer, BooleanSupplier> leases = new HashMap<>();
                    store.claim(tenure.id(), missing)
                            .forEach((number, epoch) -> leases.put(
                                    number,
                                    () -> tenure.isValid()
                                            && !heartbeat.roster().contradicts(number, tenure.id(), epoch)));
                    return leases;
                })
                .join();
        heartbeat.hurry();
    }

    @Override
    public void close() {
        loop.close();
    }
}
