package dev.weir.server.signals;

import dev.weir.store.Batch;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store whose commits are measured. */
public record MeteredStore(Store store, Metrics metrics) implements Store {
    @Override
    public void putIfAbsent(byte[] key, byte[] value) {
        store.putIfAbsent(key, value);
    }

    @Override
    public void commit(Batch batch) {
        long start = System.nanoTime();
        try {
            store.commit(batch);
        } catch (StoreException e) {
            metrics.commitFailed();
            throw e;
        }
        metrics.committed(System.nanoTime() - start, batch.changes().size());
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        return store.get(key);
    }

    @Override
    public List<Store.Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
        return store.scan(from, to, entriesMax, bytesMax);
    }

    @Override
    public void recover() {
        store.recover();
    }

    @Override
    public void withSnapshot(Store.SnapshotWork work) throws IOException {
        store.withSnapshot(work);
    }

    @Override
    public void purge() {
        store.purge();
    }

    @Override
    public void close() {
        store.close();
    }
}
