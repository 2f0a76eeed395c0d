package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import java.util.ArrayList;
import java.util.List;

/**
 * What one scan finds of a stream. A chunk's key has its end, and the slots of the {@link Tail} sort after all chunks, so one
 * scan sees both at the same moment. Every read blocks.
 *
 * @param tail the stack of parts, if the scan got that far
 * @param slots how many slots are stored, the stale ones included
 */
record StoredChunks(List<Chunk> chunks, List<Tail.Part> tail, int slots) {
    private static final int SCAN_ENTRIES_MAX = 4096;

    static byte[] key(StreamId id, long end) {
        return id.key(Table.CHUNKS).fixed(end).toArray();
    }

    static byte[] slotKey(StreamId id, int slot) {
        return key(id, Long.MIN_VALUE + slot);
    }

    /** Reads about {@code bytesMax} of the chunks that end after one position, and at another at the latest. */
    static List<Chunk> between(Store store, StreamId id, long from, long to, long bytesMax) {
        return decode(store.scan(key(id, from + 1), key(id, to + 1), SCAN_ENTRIES_MAX, bytesMax)).chunks;
    }

    /** Reads about {@code bytesMax} of the chunks that end after a position. If there are none, it reads the whole tail. */
    static StoredChunks after(Store store, StreamId id, long from, long bytesMax) {
        byte[] first = key(id, from + 1);
        byte[] end = key(id, -1);
        for (long limit = Math.min(bytesMax, 4 * Chunk.TARGET_BYTES); ; limit = 2 * limit + Chunk.TARGET_BYTES) {
            // Only the bytes limit it, so a page with fewer of them has the whole range.
            List<Store.Entry> page = store.scan(first, end, Integer.MAX_VALUE, limit);
            StoredChunks found = decode(page);
            if (!found.chunks.isEmpty()
                    || page.stream().mapToLong(entry -> entry.value().length).sum() < limit) {
                return found;
            }
        }
    }

    private static StoredChunks decode(List<Store.Entry> page) {
        List<Chunk> chunks = new ArrayList<>(page.size());
        List<Tail.Part> stack = new ArrayList<>(0);
        int slots = 0;
        for (Store.Entry entry : page) {
            long end = Key.trailingNumber(entry.key());
            if (end >= 0) {
                chunks.add(Chunk.decode(end, entry.value()));
                continue;
            }
            slots = (int) (end - Long.MIN_VALUE) + 1;
            if (slots == stack.size() + 1) {
                Tail.Part part = Chunk.decodePart(entry.value());
                if (stack.isEmpty()
                        || stack.getLast().chunk().end() == part.chunk().start()) {
                    stack.add(part);
                }
            }
        }
        return new StoredChunks(chunks, stack, slots);
    }

    /** Returns the chunks, and then the parts of the tail. */
    List<Chunk> all() {
        List<Chunk> all = new ArrayList<>(chunks);
        tail.forEach(part -> all.add(part.chunk()));
        return all;
    }

    static StoreDamagedException missing(StreamId id, long position) {
        return In.damaged("stream " + id + " has nothing at position " + position);
    }
}
