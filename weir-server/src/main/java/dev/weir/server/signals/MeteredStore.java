package dev.weir.server.signals;

import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A store whose commits are measured. {@code onAnswer} runs after each read, be it a failure, on the reader's thread. */
public record MeteredStore(Store store, Metrics metrics, Runnable onAnswer) implements Store {
    @Override
    public void putIfAbsent(byte[] key, byte[] value) {
        store.putIfAbsent(key, value);
    }

    @Override
    public void commit(Batch batch) {
        long start = System.nanoTime();
        store.commit(batch);
        metrics.committed(System.nanoTime() - start, batch.changes().size());
    }

    @Override
    public byte @Nullable [] get(byte[] key) {
        try {
            return store.get(key);
        } finally {
            onAnswer.run();
        }
    }

    @Override
    public List<Store.Entry> scan(byte[] from, byte[] to, int entriesMax, long bytesMax) {
        try {
            return store.scan(from, to, entriesMax, bytesMax);
        } finally {
            onAnswer.run();
        }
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
