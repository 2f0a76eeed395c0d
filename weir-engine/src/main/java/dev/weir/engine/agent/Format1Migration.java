package dev.weir.engine.agent;

import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives the agents that format 1 stored in one partition their first checkpoints, on the revisions that wrote them. Their
 * records are read as they are, so all that it takes is to wake each once. A mark is stored when that is done, and until
 * then every start begins again. Guarded by the partition's lock.
 */
public final class Format1Migration {
    private static final Logger LOG = LoggerFactory.getLogger(Format1Migration.class);
    private static final int SCAN_AGENTS = 1024;

    private final Partition partition;
    private final Progress progress;
    private final Consumer<Owner> enqueue;
    private final IntSupplier paused;
    private final Key agents;
    private Phase phase = Phase.DONE;
    private Key next;

    private enum Phase {
        /** The partition has no agent. It gets its mark with the first. */
        EMPTY,
        ENQUEUING,
        READING,
        WAKING,
        DONE
    }

    /** Counts a node's partitions that are being migrated, to say when all are. Thread-safe. */
    public static final class Progress {
        private final Set<Integer> unfinished = new HashSet<>();
        private boolean announced;
        private long paused;

        private synchronized void begin(int partition) {
            unfinished.add(partition);
            if (!announced) {
                announced = true;
                LOG.info(
                        "Agents of format 1 are being given checkpoints. Keep their code as it is until that is done.");
            }
        }

        private synchronized void end(int partition, boolean done, int pausedThere) {
            paused += pausedThere;
            if (unfinished.remove(partition) && unfinished.isEmpty() && done) {
                if (paused == 0) {
                    LOG.info("All agents of format 1 are migrated.");
                } else {
                    LOG.warn(
                            "The migration from format 1 leaves {} of its agents paused, as logged above. Each start tries them again.",
                            paused);
                }
                announced = false;
                paused = 0;
            }
        }
    }

    Format1Migration(Partition partition, Progress progress, Consumer<Owner> enqueue, IntSupplier paused) {
        this.paused = paused;
        this.partition = partition;
        this.progress = progress;
        this.enqueue = enqueue;
        this.agents = Table.AGENTS.key(partition.number()).toKey();
        this.next = agents;
    }

    /** Finds out whether there is anything to do, before any agent can be created. Blocks, and takes the lock itself. */
    void recover() {
        Store store = partition.store();
        if (store.get(mark()) == null) {
            boolean empty = scan(store, agents, 1).isEmpty();
            partition.locked(() -> {
                phase = empty ? Phase.EMPTY : Phase.ENQUEUING;
                if (!empty) {
                    progress.begin(partition.number());
                    enqueueMore();
                }
            });
        }
    }

    /** Is called before an agent may be created. */
    void beforeCreation() {
        if (phase == Phase.EMPTY && partition.isWritable()) {
            finish();
        }
    }

    /** {@code allAreWoken} tells whether the queue is empty, and its agents have stored what they can. */
    void sweep(BooleanSupplier allAreWoken) {
        if (phase == Phase.WAKING && partition.isWritable() && allAreWoken.getAsBoolean()) {
            finish();
        }
        enqueueMore();
    }

    private void finish() {
        phase = Phase.DONE;
        byte[] mark = mark();
        int left = paused.getAsInt();
        partition.writeLocked(0, batch -> batch.put(mark, new byte[0]));
        partition.onOutcome(
                partition.durableLocked(), (_, failure) -> progress.end(partition.number(), failure == null, left));
    }

    private void enqueueMore() {
        if (phase != Phase.ENQUEUING || !partition.isWritable()) {
            return;
        }
        phase = Phase.READING;
        Key from = next;
        partition.onOutcome(
                partition
                        .durableLocked()
                        .thenCompose(_ -> partition.<List<Store.Entry>>load(
                                store -> scan(store, from, SCAN_AGENTS), this::enqueue)),
                (_, failure) -> {
                    if (failure != null) {
                        LOG.debug("The agents to migrate could not be read, which is tried again", failure);
                        partition.runInBackground(this::retry);
                    }
                });
    }

    private void retry() {
        partition.locked(() -> phase = Phase.ENQUEUING);
    }

    private void enqueue(List<Store.Entry> records) {
        for (Store.Entry record : records) {
            enqueue.accept(new Key(record.key()).owner());
            next = new Key(record.key()).next();
        }
        phase = records.isEmpty() ? Phase.WAKING : Phase.ENQUEUING;
        enqueueMore();
    }

    private List<Store.Entry> scan(Store store, Key from, int count) {
        return store.scan(from.bytes(), agents.prefixEnd().bytes(), count, Long.MAX_VALUE);
    }

    private byte[] mark() {
        return Table.MIGRATED.key(partition.number()).toArray();
    }

    /** The partition is leaving this node. */
    void close() {
        progress.end(partition.number(), false, 0);
    }
}
