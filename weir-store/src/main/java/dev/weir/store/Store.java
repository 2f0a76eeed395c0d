package dev.weir.store;

import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An ordered map from bytes to bytes with atomic, durable commits. Keys compare as unsigned bytes.
 *
 * <p>Any thread may read, and reads may block. Commits may run side by side if no key is in two of them. A read sees a commit only
 * once it is durable, and then sees all of it. Nobody changes an array after passing it in or getting it back.
 */
public interface Store extends AutoCloseable {
    /**
     * The version of everything that is stored, the engine's records included. It says which builds may open the data: a
     * store of this version may still hold records of an earlier one, which the engine migrates.
     */
    int FORMAT_VERSION = 2;

    /** One key with its value. */
    record Entry(byte[] key, byte[] value) {}

    /** Scans as {@link Store#scan} does. */
    @FunctionalInterface
    interface View {
        List<Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax);
    }

    /** Reads a snapshot, which is valid until it returns. */
    @FunctionalInterface
    interface SnapshotWork {
        void read(View snapshot) throws IOException;
    }

    /**
     * Returns the key's value, or null if it has none.
     *
     * @throws StoreDamagedException if what is stored is not what was written
     */
    byte @Nullable [] get(byte[] key);

    /**
     * Returns entries from {@code from} up to but excluding {@code to}, in order. It stops after {@code entriesMax}
     * entries, or after the entry with which the values reach {@code bytesMax}, so only an empty range gives none.
     * A caller that needs the whole range goes on until it gets none.
     *
     * @throws StoreDamagedException if what is stored is not what was written
     */
    List<Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax);

    /**
     * Applies the batch in order, all or nothing, and returns once it would survive a power cut.
     *
     * @throws FencedException if it was applied but for some partitions
     * @throws StoreException if it may not be durable. Whether it was applied is then unknown until {@link #recover}
     *     succeeds, and every commit fails until then. Reads go on meanwhile.
     */
    void commit(Batch batch);

    /**
     * Commits an entry that never changes, unless its key has a value. It needs no partition, so a node can call it before
     * its engine starts. Of several nodes the first wins.
     */
    default void putIfAbsent(byte[] key, byte[] value) {
        if (get(key) == null) {
            var batch = new Batch();
            batch.put(key, value);
            commit(batch);
        }
    }

    /**
     * Makes the store writable again after a failed commit. From its return on, reads show for good whether that
     * commit was applied.
     *
     * @throws StoreException if the cause remains; try again later
     */
    void recover();

    /** Tells whether the store has written anything since this was last asked, if it knows. Any thread may ask. */
    default boolean isWriting() {
        return false;
    }

    /** Shows the work a view of the store as it is now, which later commits do not change. */
    default void withSnapshot(SnapshotWork work) throws IOException {
        throw new StoreException("This store cannot be backed up.");
    }

    /** Rewrites the store's files until none holds a copy of what was deleted. That takes as long as copying them. */
    default void purge() {
        throw new StoreException(
                "Weir does not manage this store's files. In PostgreSQL, run VACUUM FULL weir_entries.");
    }

    /** Waits for calls in progress and releases the store. Later calls throw {@link StoreException}. */
    @Override
    void close();
}
