package dev.weir.cluster.holding;

import dev.weir.engine.core.Backoff;
import java.util.Set;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;

/** Spaces out the tries for partitions that a lease or a lock holds up. A try for any other is due at once. */
final class Retries {
    /** Short, since a failover waits for it. */
    private static final Backoff BACKOFF = new Backoff(50, 400);

    private Set<Integer> heldUp = Set.of();
    private int failures;
    private long dueNanos;

    boolean isDue(Set<Integer> partitions) {
        return !partitions.isEmpty() && (!heldUp.containsAll(partitions) || System.nanoTime() - dueNanos >= 0);
    }

    void note(Set<Integer> partitions, boolean advanced) {
        failures = heldUp.containsAll(partitions) ? failures + 1 : 1;
        heldUp = advanced ? Set.of() : partitions;
        long pauseMillis =
                BACKOFF.pauseMillis(failures, ThreadLocalRandom.current().nextLong());
        dueNanos = System.nanoTime() + TimeUnit.MILLISECONDS.toNanos(pauseMillis);
    }
}
