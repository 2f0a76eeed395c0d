package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Key;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.engine.core.WakePermits;
import dev.weir.store.Store;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The agents of one partition that have to run although nobody is calling them: after a restart, an alarm or a deploy. The
 * queue is their {@link Lifecycle} records, so it takes no memory however long it is, and it moves only while the node has
 * room for more agents. Guarded by the partition's lock.
 */
final class WakeQueue {
    private static final Logger LOG = LoggerFactory.getLogger(WakeQueue.class);
    private static final int SCAN_AGENTS = 64;

    private final Partition partition;

    private final WakePermits permits;
    private final Function<Owner, CompletableFuture<Boolean>> load;
    private final Key table;
    /** Where the pass that is under way goes on. */
    private @Nullable Key next;

    private boolean wakesPaused;
    private boolean passIsDue;
    private boolean pausedAreDue;
    /** Whether it waits for the store or for room. */
    private boolean waiting;

    /** Those of the last read that have yet to be loaded. */
    private final Deque<Owner> found = new ArrayDeque<>(0);

    /** {@code load} throws {@link NotReady} while there is no room. */
    WakeQueue(Partition partition, WakePermits permits, Function<Owner, CompletableFuture<Boolean>> load) {
        this.permits = permits;
        this.partition = partition;

        this.load = load;
        this.table = Table.LIFECYCLES.key(partition.number()).toKey();
    }

    /** Has the records gone through again, once all that has been written so far is durable. */
    void schedulePass(boolean withPaused) {
        passIsDue = true;
        pausedAreDue |= withPaused;
    }

    boolean isEmpty() {
        return next == null && !passIsDue && found.isEmpty();
    }

    /** Makes the first pass, or as much of it as one read covers. Blocks, and takes the lock itself. */
    void recover() {
        List<Store.Entry> records = scan(partition.store(), table);
        partition.locked(() -> {
            wakesPaused = true;
            wake(records);
        });
    }

    /** Goes on in the background, if there is anything to do and room for it. */
    void advance() {
        if (waiting || !partition.isWritable()) {
            return;
        }
        if (!found.isEmpty()) {
            waiting = true;
            partition.onOutcome(
                    permits.acquire(),
                    (permit, _) ->
                            partition.runInBackground(() -> partition.locked(() -> loadNext(requireNonNull(permit)))));
            return;
        }
        if (isEmpty()) {
            return;
        }
        if (next == null) {
            next = table;
            wakesPaused = pausedAreDue;
            passIsDue = false;
            pausedAreDue = false;
        }
        Key from = next;
        waiting = true;
        partition.onOutcome(
                partition
                        .durableLocked()
                        .thenCompose(_ -> partition.<List<Store.Entry>>load(store -> scan(store, from), records -> {
                            waiting = false;
                            wake(records);
                        })),
                (_, failure) -> {
                    if (failure != null) {
                        LOG.debug("The agents to wake could not be read, which is tried again", failure);
                        partition.runInBackground(this::stopWaiting);
                    }
                });
    }

    private void loadNext(WakePermits.Permit permit) {
        CompletableFuture<Boolean> read = CompletableFuture.completedFuture(true);
        try {
            if (partition.isWritable()) {
                read = load.apply(found.element());
                found.remove();
            }
            goOn();
        } catch (NotReady wait) {
            partition.whenOver(wait, _ -> partition.locked(this::goOn));
        }
        partition.onOutcome(read, (_, _) -> permit.release());
    }

    private void goOn() {
        waiting = false;
        advance();
    }

    private void stopWaiting() {
        partition.locked(() -> waiting = false);
    }

    private List<Store.Entry> scan(Store store, Key from) {
        return store.scan(from.bytes(), table.prefixEnd().bytes(), SCAN_AGENTS, Long.MAX_VALUE);
    }

    private void wake(List<Store.Entry> records) {
        for (Store.Entry stored : records) {
            Lifecycle lifecycle = Lifecycle.CODEC.decode(stored.value());
            if (lifecycle instanceof Lifecycle.Ready || (wakesPaused && lifecycle instanceof Lifecycle.Paused)) {
                found.add(new Key(stored.key()).owner());
            }
        }
        next = records.isEmpty() ? null : new Key(records.getLast().key()).next();
        advance();
    }
}
