package dev.weir.engine.core;

import static java.util.Objects.requireNonNull;

import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A partition's write-back cache of small, immutable records. Guarded by the partition's lock. */
public final class Records {
    /** The keys and records that are cached are each limited to about a kilobyte, so this bounds bytes too. */
    private static final int CACHED_MAX = 256;

    /** An operation loads its records one by one, and would never finish if the first left before the last came. */
    public static final long GRACE_MILLIS = 1000;

    private final Partition partition;
    private final Map<Key, Cached> cached = new LinkedHashMap<>(16, 0.75f, true);

    Records(Partition partition) {
        this.partition = partition;
    }

    /** Returns a record, or null if there is none. Throws {@link NotReady} until it is loaded. */
    public <T> @Nullable T get(Key key, Codec<T> codec) {
        return get(key, store -> {
            byte[] stored = store.get(key.bytes());
            return stored == null ? null : codec.decode(stored);
        });
    }

    @SuppressWarnings("unchecked") // A key's table decides its type.
    private <T> @Nullable T get(Key key, Function<Store, @Nullable T> read) {
        partition.fences().pass(key);
        Cached entry = cached.get(key);
        if (entry == null) {
            entry = startLoading(key, read);
        }
        entry.usedMillis = partition.platform().nowMillis();
        CompletableFuture<Boolean> loading = entry.loading;
        if (loading != null) {
            if (loading.isCompletedExceptionally()) {
                cached.remove(key);
                return get(key, read);
            }
            throw new NotReady(loading);
        }
        return (T) entry.value;
    }

    /** Like {@link #get}, for a caller that keeps the record from now on and writes the key itself. */
    public <T> T take(Key key, Function<Store, @Nullable T> read) {
        T value = requireNonNull(this.<T>get(key, read));
        cached.remove(key);
        return value;
    }

    /** Spares a read of the store for a key that nobody can have written, unless to this cache. */
    public void assumeAbsent(Key key) {
        cached.computeIfAbsent(key, Cached::new);
    }

    public <T> void put(Key key, Codec<T> codec, T value) {
        set(key, value, () -> codec.encode(value));
    }

    public void delete(Key key) {
        set(key, null, null);
    }

    private void set(Key key, @Nullable Object value, @Nullable Supplier<byte[]> encoded) {
        Cached entry = cached.computeIfAbsent(key, Cached::new);
        partition.changedLocked(entry, entry.unsealed ? 0 : 256L + key.bytes().length);
        entry.value = value;
        entry.encoded = encoded;
        entry.loading = null;
    }

    private <T> Cached startLoading(Key key, Function<Store, @Nullable T> read) {
        Cached entry = new Cached(key);
        cached.put(key, entry);
        entry.loading = partition.<@Nullable T>load(read, value -> {
            // A write since the load began is newer than what the store returned.
            if (entry.loading != null) {
                entry.value = value;
                entry.loading = null;
            }
        });
        return entry;
    }

    /** Forgets an owner's records, which are durable and about to be deleted behind this cache. */
    public void forget(Owner owner) {
        cached.keySet().removeIf(key -> key.owner().equals(owner));
    }

    /** Drops the least recently used records beyond the bound. */
    public void sweep(long nowMillis) {
        Iterator<Cached> oldestFirst = cached.values().iterator();
        while (cached.size() > CACHED_MAX) {
            Cached entry = oldestFirst.next();
            if (!entry.isDurable()
                    || nowMillis - entry.usedMillis < GRACE_MILLIS
                    || (entry.loading != null && !entry.loading.isDone())) {
                return;
            }
            oldestFirst.remove();
        }
    }

    private static final class Cached extends DirtyState {
        private final Key key;
        private long usedMillis;
        private @Nullable Object value;
        private @Nullable Supplier<byte[]> encoded;
        private @Nullable CompletableFuture<Boolean> loading;

        Cached(Key key) {
            this.key = key;
        }

        @Override
        protected void seal(Batch batch) {
            if (encoded == null) {
                batch.delete(key.bytes());
            } else {
                batch.put(key.bytes(), encoded.get());
            }
        }
    }
}
