package dev.weir.cluster.holding;

import dev.weir.cluster.postgres.PostgresStore;
import dev.weir.cluster.postgres.Registry;
import dev.weir.cluster.postgres.Roster;
import dev.weir.engine.node.PartitionOwnership;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Claims the partitions that this node is meant to have and does not, and releases the others. Thread-safe. */
public final class Steward implements AutoCloseable {
    private static final Duration INTERVAL = Duration.ofMillis(50);

    /** Opening partitions holds up the node's commits. */
    private static final int CLAIMS_AT_ONCE_MAX = 32;

    /** A partition may have to wait for the lease of its last owner. */
    private static final Duration MISSING_MAX = Registry.LEASE.plusSeconds(1);

    /** How long after its grace a partition still waits for its turn to go. Pekko allows a hand-over a little more. */
    private static final Duration TURN_SLACK = Duration.ofSeconds(10);

    private final PostgresStore store;
    private final Registry registry;
    private final Heartbeat heartbeat;
    private final PartitionOwnership ownership;
    private final Loop loop = new Loop("take or hand over partitions", INTERVAL, this::reconcile);

    /** For each partition that is wanted, when it was first wanted or last seen open. */
    private final Map<Integer, Long> wanted = new ConcurrentHashMap<>();

    private final Map<Integer, Parting> partings = new ConcurrentHashMap<>();

    private volatile boolean interruptedEffects;

    // Confined to the loop.
    private final Departures departures = new Departures();
    private final Retries claims = new Retries();
    private final Retries releases = new Retries();

    /** A partition on its way out. It is served while its effects end, and while it waits for its turn to close. */
    private static final class Parting {
        final Duration grace;
        final long latestNanos;
        final CompletableFuture<Boolean> released = new CompletableFuture<>();
        volatile boolean urgent;

        // Confined to the loop.
        @Nullable
        CompletableFuture<Boolean> drained;

        @Nullable
        CompletableFuture<Boolean> closed;

        Parting(Duration grace) {
            this.grace = grace;
            this.latestNanos = System.nanoTime() + grace.plus(TURN_SLACK).toNanos();
        }
    }

    public Steward(PostgresStore store, Registry registry, Heartbeat heartbeat, PartitionOwnership ownership) {
        this.store = store;
        this.registry = registry;
        this.heartbeat = heartbeat;
        this.ownership = ownership;
        loop.start();
    }

    public void keep(int partition) {
        wanted.putIfAbsent(partition, System.nanoTime());
        loop.wake();
    }

    /** The future is done once another node can claim the partition, or will be able to when the lease runs out. */
    public CompletableFuture<Boolean> giveUp(int partition, Duration grace) {
        Parting parting = partings.computeIfAbsent(partition, _ -> new Parting(grace));
        wanted.remove(partition);
        loop.wake();
        return parting.released;
    }

    /** Gives a partition up without waiting for its turn. */
    public void abandon(int partition) {
        var _ = giveUp(partition, Duration.ZERO);
        Parting parting = partings.get(partition);
        if (parting != null) {
            parting.urgent = true;
        }
    }

    /** Whether a partition has been wanted in vain for longer than a move takes. This holds with the loop stuck too. */
    public boolean isMissingPartitions() {
        long nowNanos = System.nanoTime();
        return wanted.entrySet().stream()
                .anyMatch(each -> nowNanos - each.getValue() > MISSING_MAX.toNanos() && !ownership.has(each.getKey()));
    }

    /** Whether a partition was closed under running effects, since this was last asked. */
    public boolean takeInterruptions() {
        boolean any = interruptedEffects;
        interruptedEffects = false;
        return any;
    }

    private void reconcile() {
        Tenure tenure = heartbeat.tenure();
        departures.update(heartbeat.roster(), tenure.id(), wanted.keySet());
        Map<Integer, Parting> closed = new HashMap<>();
        partings.forEach((number, parting) -> {
            if (advance(number, parting, tenure)) {
                closed.put(number, parting);
            }
        });
        release(tenure, closed);
        claim(tenure);
    }

    /** Returns whether the partition is closed. */
    private boolean advance(int number, Parting parting, Tenure tenure) {
        if (parting.drained == null) {
            parting.drained = ownership.drain(number, parting.grace).whenComplete((_, _) -> loop.wake());
        }
        if (parting.closed == null && parting.drained.isDone()) {
            boolean mayClose = parting.urgent
                    || !tenure.isValid()
                    || !ownership.has(number)
                    || System.nanoTime() - parting.latestNanos > 0
                    || departures.admit(number);
            if (mayClose) {
                parting.closed = ownership.handOver(number, Duration.ZERO).whenComplete((_, _) -> loop.wake());
            } else {
                heartbeat.hurry();
            }
        }
        if (parting.closed == null || !parting.closed.isDone()) {
            return false;
        }
        interruptedEffects |= !parting.closed.join();
        return true;
    }

    private void release(Tenure tenure, Map<Integer, Parting> closed) {
        Set<Integer> free = new HashSet<>(closed.keySet());
        // An earlier release may have failed, or a claim have been carried out after it was given up on.
        List<Roster.Holding> rows = heartbeat.roster().partitions();
        for (int number = 0; number < rows.size(); number++) {
            if (tenure.id().equals(rows.get(number).node()) && !wanted.containsKey(number) && !ownership.has(number)) {
                free.add(number);
            }
        }
        try {
            if (tenure.isValid() && releases.isDue(free)) {
                boolean any = registry.release(tenure.id(), free) > 0;
                releases.note(free, any);
                if (any) {
                    heartbeat.hurry();
                }
            }
        } finally {
            closed.forEach((number, parting) -> {
                partings.remove(number);
                parting.released.complete(true);
            });
        }
    }

    private void claim(Tenure tenure) {
        long nowNanos = System.nanoTime();
        wanted.replaceAll((number, sinceNanos) -> ownership.has(number) ? nowNanos : sinceNanos);
        Set<Integer> missing = wanted.keySet().stream()
                .filter(number -> !ownership.has(number) && !partings.containsKey(number))
                .collect(Collectors.toSet());
        if (!tenure.isValid() || !claims.isDue(missing)) {
            return;
        }
        // So that one which cannot be claimed or loaded does not keep the same others waiting.
        List<Integer> shuffled = new ArrayList<>(missing);
        Collections.shuffle(shuffled);
        List<Integer> some = shuffled.subList(0, Math.min(shuffled.size(), CLAIMS_AT_ONCE_MAX));
        ownership.take(() -> leasesOf(some, tenure)).join();
        boolean any = some.stream().anyMatch(ownership::has);
        claims.note(missing, any);
        if (any) {
            heartbeat.hurry();
            loop.wake();
        }
    }

    private Map<Integer, BooleanSupplier> leasesOf(List<Integer> partitions, Tenure tenure) {
        Map<Integer, Long> epochs = store.claim(tenure.id(), Set.copyOf(partitions));
        Map<Integer, BooleanSupplier> leases = new LinkedHashMap<>();
        for (int number : partitions) {
            Long epoch = epochs.get(number);
            if (epoch != null) {
                leases.put(
                        number, () -> tenure.isValid() && !heartbeat.roster().contradicts(number, tenure.id(), epoch));
            }
        }
        return leases;
    }

    @Override
    public void close() {
        loop.close();
    }
}
