package dev.weir.engine.agent;

import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.List;
import java.util.function.Consumer;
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
    private static final int SCAN_AGENTS = 256;

    private final Partition partition;
    private final MemoryBudget memory;
    private final Consumer<Owner> load;
    private final Key table;
    /** Where the pass that is under way goes on. */
    private @Nullable Key next;

    private boolean wakesPaused;
    private boolean passIsDue;
    private boolean pausedAreDue;
    private boolean reading;

    WakeQueue(Partition partition, MemoryBudget memory, Consumer<Owner> load) {
        this.partition = partition;
        this.memory = memory;
        this.load = load;
        this.table = Table.LIFECYCLES.key(partition.number()).toKey();
    }

    /** Has the records gone through again, once all that has been written so far is durable. */
    void schedulePass(boolean withPaused) {
        passIsDue = true;
        pausedAreDue |= withPaused;
    }

    boolean isEmpty() {
        return next == null && !passIsDue;
    }

    /** Makes the first pass, or as much of it as one read covers. Blocks, and takes the lock itself. */
    void recover() {
        List<Store.Entry> records = scan(partition.store(), table);
        synchronized (partition) {
            wakesPaused = true;
            wake(records);
        }
    }

    /** Goes on in the background, if there is anything to do and room for it. */
    void advance() {
        if (reading || isEmpty() || !memory.hasRoom() || !partition.isWritable()) {
            return;
        }
        if (next == null) {
            next = table;
            wakesPaused = pausedAreDue;
            passIsDue = false;
            pausedAreDue = false;
        }
        Key from = next;
        reading = true;
        Futures.onOutcome(
                partition
                        .durableLocked()
                        .thenCompose(_ -> partition.<List<Store.Entry>>load(store -> scan(store, from), records -> {
                            reading = false;
                            wake(records);
                        })),
                (_, failure) -> {
                    if (failure != null) {
                        LOG.debug("The agents to wake could not be read, which is tried again", failure);
                        partition.platform().runInBackground(this::stopReading);
                    }
                });
    }

    private void stopReading() {
        synchronized (partition) {
            reading = false;
        }
    }

    private List<Store.Entry> scan(Store store, Key from) {
        return store.scan(from.bytes(), table.prefixEnd().bytes(), SCAN_AGENTS, Long.MAX_VALUE);
    }

    private void wake(List<Store.Entry> records) {
        for (Store.Entry stored : records) {
            next = new Key(stored.key());
            Lifecycle lifecycle = Lifecycle.CODEC.decode(stored.value());
            if (lifecycle instanceof Lifecycle.Ready || (wakesPaused && lifecycle instanceof Lifecycle.Paused)) {
                if (!memory.hasRoom() || !partition.isWritable()) {
                    return;
                }
                load.accept(next.owner());
            }
        }
        next = records.isEmpty() ? null : new Key(records.getLast().key()).next();
        advance();
    }
}
