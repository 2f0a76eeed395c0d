package dev.weir.engine.node;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Partition;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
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
        return partitions.committer().betweenCommits(() -> {
            for (Map.Entry<Integer, BooleanSupplier> claimed : claim.get().entrySet()) {
                if (!open(claimed.getKey(), claimed.getValue())) {
                    break;
                }
            }
        });
    }

    /** Returns false if the store seems to be away, so that each further partition would only wait for it too. */
    private boolean open(int number, BooleanSupplier leased) {
        try {
            LoadedPartition loaded = partitions.open(number, leased);
            partitions.install(loaded);
            loaded.agents().recover();
            return true;
        } catch (StoreException e) {
            LOG.warn("Partition {} could not be loaded, and will be tried again: {}", number, e.getMessage());
            partitions.drop(partitions.at(number).partition());
            return e instanceof StoreDamagedException;
        } catch (RuntimeException | Error e) {
            // Half opened, it would be served with its unfinished work left lying.
            partitions.drop(partitions.at(number).partition());
            throw e;
        }
    }

    /** Starts no more effects in a partition, which is still served. Gives true once none is at work, or false if time ran out. */
    public CompletableFuture<Boolean> drain(int number, Duration grace) {
        LoadedPartition loaded = partitions.at(number);
        long deadlineMillis = loaded.nowMillis() + grace.toMillis();
        CompletableFuture<Boolean> drained = new CompletableFuture<>();
        poll(() -> {
            boolean atWork;
            synchronized (loaded.partition()) {
                loaded.partition().drainLocked();
                atWork = loaded.agents().haveEffectAtWork();
            }
            if (!atWork || loaded.nowMillis() >= deadlineMillis) {
                drained.complete(!atWork);
            }
            return !drained.isDone();
        });
        return drained;
    }

    /** Drains a partition and closes it. Gives false if effects were cut off. */
    public CompletableFuture<Boolean> handOver(int number, Duration grace) {
        LoadedPartition loaded = partitions.at(number);
        return drain(number, grace).thenCompose(drained -> close(loaded).thenApply(_ -> drained));
    }

    private CompletableFuture<Boolean> close(LoadedPartition loaded) {
        Partition partition = loaded.partition();
        long deadlineMillis = loaded.nowMillis() + Partitions.SUSPEND_MILLIS;
        CompletableFuture<Boolean> closed = new CompletableFuture<>();
        poll(() -> {
            synchronized (partition) {
                partition.drainLocked();
                if (!loaded.agents().suspend() && loaded.nowMillis() < deadlineMillis) {
                    return true;
                }
                // With no commit on its way, whoever is refused by the closing has changed nothing.
                Futures.onOutcome(
                        partition.durableLocked(),
                        (_, _) -> Futures.onOutcome(
                                partitions.committer().betweenCommits(() -> partitions.drop(partition)),
                                (_, _) -> closed.complete(true)));
                return false;
            }
        });
        return closed;
    }

    private void poll(BooleanSupplier isWaiting) {
        if (isWaiting.getAsBoolean()) {
            partitions.platform().repeat(DRAIN_POLL_MILLIS, isWaiting);
        }
    }
}
