package dev.weir.engine.retention;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.stream.ChunkCutter;
import dev.weir.engine.stream.ForkReference;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.LongAccumulator;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Function;

/** Deletions in one partition, gathered from the store for one commit. Nobody may write those keys meanwhile. It blocks. */
final class Removal {
    /** RocksDB pays dearly for many deleted ranges, so a short one is deleted key by key. */
    private static final int SHORT_KEYS = 32;

    private static final int SHORT_BYTES = 128 * 1024;

    private static final List<Table> OF_STREAMS =
            List.of(Table.HEADS, Table.CHUNKS, Table.PRODUCERS, Table.FORK_REFERENCES);
    private static final List<Table> OF_CALLS = List.of(Table.ATTACHMENTS, Table.SESSION_STREAMS, Table.FORKS);

    private final Store store;
    private final List<Consumer<Batch>> deletions = new ArrayList<>();

    Removal(Store store) {
        this.store = store;
    }

    void key(byte[] key) {
        deletions.add(batch -> batch.delete(key));
    }

    void table(Table table, Owner owner) {
        Key prefix = table.key(owner).toKey();
        range(prefix, prefix.prefixEnd());
    }

    void range(Key from, Key to) {
        List<byte[]> keys = new ArrayList<>();
        long bytes = 0;
        for (Key next = from; keys.size() < SHORT_KEYS && bytes < SHORT_BYTES; next = new Key(keys.getLast()).next()) {
            List<Store.Entry> page = store.scan(next.bytes(), to.bytes(), SHORT_KEYS, SHORT_BYTES);
            if (page.isEmpty()) {
                keys.forEach(this::key);
                return;
            }
            for (Store.Entry entry : page) {
                keys.add(entry.key());
                bytes += entry.value().length;
            }
        }
        deletions.add(batch -> batch.deleteRange(from.bytes(), to.bytes()));
    }

    /** Removes what an agent has of the calls from {@code first} to {@code last}, or of the operations with those negative numbers. */
    void calls(Owner owner, long first, long last, TrimPoint trimPoint) {
        if (first > last) {
            return;
        }
        Function<Table, Key> from = table -> table.key(owner).fixed(first).toKey();
        Function<Table, Key> to = table -> table.key(owner).fixed(last).toKey().prefixEnd();
        SortedMap<Key, StreamId> kept = new TreeMap<>();
        Scans.forEach(store, from.apply(Table.FORK_REFERENCES), to.apply(Table.FORK_REFERENCES), entry -> {
            ForkReference share = ForkReference.of(entry.key());
            Key head = share.stream().key(Table.HEADS).toKey();
            if (!kept.containsKey(head) && share.isHeld(store)) {
                kept.put(head, share.stream());
            }
        });
        LongAdder freed = new LongAdder();
        Scans.forEach(store, from.apply(Table.HEADS), to.apply(Table.HEADS), entry -> {
            StreamId id = StreamId.readKey(new In(entry.key(), Table.PREFIX_BYTES));
            if (trimPoint.isReadByReplay(id.ref())) {
                kept.put(new Key(entry.key()), id);
            } else if (!kept.containsKey(new Key(entry.key()))) {
                freed.add(sizeOf(entry));
            }
        });
        frees(freed.sum());
        for (Table table : OF_STREAMS) {
            Key gap = from.apply(table);
            for (StreamId id : kept.values()) {
                range(gap, id.key(table).toKey());
                gap = id.key(table).toKey().prefixEnd();
            }
            range(gap, to.apply(table));
        }
        OF_CALLS.forEach(table -> range(from.apply(table), to.apply(table)));
    }

    /** Removes the items of a stream before a position, but for those that forks share. Returns those forks' references. */
    List<ForkReference> itemsBefore(StreamId id, long position) {
        List<ForkReference> shares = new ArrayList<>();
        LongAccumulator sharedFrom = new LongAccumulator(Math::min, position);
        LongAccumulator sharedTo = new LongAccumulator(Math::max, 0);
        Scans.forEach(store, id.key(Table.FORK_REFERENCES).toKey(), entry -> {
            ForkReference share = ForkReference.of(entry.key());
            ChunkCutter.Span span = share.shared(store);
            if (!span.isEmpty()) {
                shares.add(share);
                sharedFrom.accumulate(span.from());
                sharedTo.accumulate(span.to());
            }
        });
        List<ChunkCutter.Span> removed = new ArrayList<>(List.of(new ChunkCutter.Span(0, sharedFrom.get())));
        if (!shares.isEmpty()) {
            removed.add(new ChunkCutter.Span(sharedTo.get(), position));
        }
        removed.removeIf(ChunkCutter.Span::isEmpty);
        // A chunk's key has its end.
        removed.forEach(span -> range(
                id.key(Table.CHUNKS).fixed(span.from() + 1).toKey(),
                id.key(Table.CHUNKS).fixed(span.to() + 1).toKey()));
        if (!removed.isEmpty()) {
            deletions.add(ChunkCutter.around(store, id, removed));
        }
        return shares;
    }

    /** Returns about what a stream takes, from its stored head. */
    static long sizeOf(Store.Entry head) {
        return StreamHead.CODEC.decode(head.value()).sizeBytes() + 2L * head.key().length;
    }

    void frees(long bytes) {
        if (bytes > 0) {
            deletions.add(batch -> batch.frees(bytes));
        }
    }

    void writeLocked(Partition partition) {
        if (!deletions.isEmpty()) {
            partition.writeLocked(0, batch -> deletions.forEach(deletion -> deletion.accept(batch)));
        }
    }
}
