package dev.weir.engine.retention;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Goes through the agents that have had work, again and again, and has each one's old and finished past removed. */
public final class Retention {
    private static final Logger LOG = LoggerFactory.getLogger(Retention.class);
    private static final long PERIOD_MILLIS_MIN = 200;
    private static final long PERIOD_MILLIS_MAX = Duration.ofHours(6).toMillis();

    /** A server that is restarted often must get to its first pass. */
    private static final long TICK_MILLIS_MAX = 60_000;

    /** How many partitions are gone through side by side, so that their syncs are shared. */
    private static final int WALKS = 4;

    private static final int SCAN_AGENTS = 256;

    private final Partitions partitions;
    private final Eraser eraser;
    private final long ageMillis;
    private final long periodMillis;

    // Touched by one tick at a time.
    private CompletableFuture<?> pass = CompletableFuture.completedFuture(true);
    private long nextPassMillis;

    public Retention(Partitions partitions, Eraser eraser, Duration age) {
        this.partitions = partitions;
        this.eraser = eraser;
        this.ageMillis = age.toMillis();
        this.periodMillis = Math.clamp(ageMillis / 10, PERIOD_MILLIS_MIN, PERIOD_MILLIS_MAX);
    }

    public void start() {
        partitions.platform().repeat(Math.min(periodMillis, TICK_MILLIS_MAX), this::tick);
    }

    private boolean tick() {
        long nowMillis = partitions.platform().nowMillis();
        if (pass.isDone()
                && nowMillis >= nextPassMillis
                && !partitions.wakes().hold().isOn()) {
            nextPassMillis = nowMillis + periodMillis;
            pass = CompletableFuture.allOf(IntStream.range(0, WALKS)
                    .mapToObj(first -> walkAfter(CompletableFuture.completedFuture(true), first, nowMillis - ageMillis))
                    .toArray(CompletableFuture<?>[]::new));
        }
        return !partitions.isClosed();
    }

    private CompletableFuture<Boolean> walkAfter(CompletableFuture<Boolean> before, int first, long cutoffMillis) {
        return before.thenComposeAsync(_ -> walk(first, cutoffMillis), partitions.platform()::runInBackground);
    }

    /** Blocks, like the next. */
    private CompletableFuture<Boolean> walk(int first, long cutoffMillis) {
        for (int number = first; number < Partition.COUNT; number += WALKS) {
            LoadedPartition loaded = partitions.at(number);
            List<Store.Entry> agents =
                    scan(loaded, Table.AGEING_AGENTS.key(number).toKey());
            if (!agents.isEmpty()) {
                int next = number + WALKS;
                CompletableFuture<Boolean> done = new CompletableFuture<>();
                sweep(loaded, agents, 0, cutoffMillis, done);
                return walkAfter(done, next, cutoffMillis);
            }
        }
        return CompletableFuture.completedFuture(true);
    }

    /** Goes on from one agent of a scan to the end of its partition. */
    private void sweep(
            LoadedPartition loaded,
            List<Store.Entry> agents,
            int index,
            long cutoffMillis,
            CompletableFuture<Boolean> done) {
        if (agents.isEmpty() || !loaded.partition().isOpen()) {
            done.complete(true);
            return;
        }
        Key key = new Key(agents.get(index).key());
        CompletableFuture<Boolean> swept = eraser.inTurn(
                key.owner(),
                () -> new RetentionJob(
                                loaded,
                                eraser,
                                key.owner(),
                                Codec.NUMBER.decode(agents.get(index).value()),
                                cutoffMillis)
                        .run());
        CompletableFuture<Boolean> next = swept.handleAsync(
                (_, thrown) -> {
                    Throwable failure = Futures.unwrap(thrown);
                    if (failure != null
                            && !(failure instanceof Refusal)
                            && loaded.partition().isOpen()) {
                        LOG.warn("Retention has passed over agent {}", key.owner(), failure);
                    }
                    boolean more = index + 1 < agents.size();
                    sweep(loaded, more ? agents : scan(loaded, key.next()), more ? index + 1 : 0, cutoffMillis, done);
                    return true;
                },
                partitions.platform()::runInBackground);
        // No other pass would ever follow one that is left unfinished.
        var _ = next.exceptionally(done::completeExceptionally);
    }

    private List<Store.Entry> scan(LoadedPartition loaded, Key from) {
        Key end = Table.AGEING_AGENTS.key(loaded.partition().number()).toKey().prefixEnd();
        try {
            return loaded.partition().isOpen()
                    ? partitions.store().scan(from.bytes(), end.bytes(), SCAN_AGENTS, Long.MAX_VALUE)
                    : List.of();
        } catch (StoreException e) {
            LOG.warn(
                    "Retention has passed over partition {}: {}",
                    loaded.partition().number(),
                    e.getMessage());
            return List.of();
        }
    }
}
