package dev.weir.engine.node;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Partition;
import dev.weir.store.StoreException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes and gives up partitions, on a node that shares its store with others. Thread-safe. */
public final class PartitionOwnership {
    private static final Logger LOG = LoggerFactory.getLogger(PartitionOwnership.class);
    private static final long DRAIN_POLL_MILLIS = 20;

    private final Partitions partitions;

    public PartitionOwnership(Partitions partitions) {
        this.partitions = partitions;
    }

    /** A partition leaves by itself when its commit fails or its lease runs out, and then has to be taken anew. */
    public boolean has(int partition) {
        return partitions.has(partition);
    }

    /**
     * Opens partitions and sets their unfinished work going.
     *
     * @param claim fences off earlier owners, and gives each partition that it got with the test of its lease. It runs
     *     while no commit is on its way, so none from an earlier holding can pass under the new epoch.
     */
    public CompletableFuture<Boolean> take(Supplier<Map<Integer, BooleanSupplier>> claim) {
        return partitions.committer().betweenCommits(() -> claim.get().forEach(this::open));
    }

    private void open(int number, BooleanSupplier leased) {
        try {
            LoadedPartition loaded = partitions.open(number, leased);
            partitions.install(loaded);
            loaded.agents().recover();
        } catch (StoreException e) {
            LOG.warn("Partition {} could not be loaded, and will be tried again: {}", number, e.getMessage());
            partitions.drop(partitions.at(number).partition());
        }
    }

    /** Starts no more effects in a partition, and closes it once those at work are done. Gives false if time ran out. */
    public CompletableFuture<Boolean> handOver(int number, Duration grace) {
        LoadedPartition loaded = partitions.at(number);
        long deadlineMillis = loaded.nowMillis() + grace.toMillis();
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        AtomicBoolean cutOff = new AtomicBoolean();
        AtomicLong suspendedSince = new AtomicLong(Long.MAX_VALUE);
        BooleanSupplier isWaiting = () -> {
            Partition partition = loaded.partition();
            synchronized (partition) {
                partition.drainLocked();
                if (loaded.agents().haveEffectAtWork()) {
                    if (loaded.nowMillis() < deadlineMillis) {
                        return true;
                    }
                    cutOff.set(true);
                }
                if (!loaded.agents().suspend()
                        && loaded.nowMillis()
                                < suspendedSince.accumulateAndGet(loaded.nowMillis(), Math::min)
                                        + Partitions.SUSPEND_MILLIS) {
                    return true;
                }
                // With no commit on its way, whoever is refused by the closing has changed nothing.
                Futures.onOutcome(
                        partition.durableLocked(),
                        (_, _) -> Futures.onOutcome(
                                partitions.committer().betweenCommits(() -> partitions.drop(partition)),
                                (_, _) -> closed.complete(!cutOff.get())));
                return false;
            }
        };
        if (isWaiting.getAsBoolean()) {
            partitions.platform().repeat(DRAIN_POLL_MILLIS, isWaiting);
        }
        return closed;
    }
}
