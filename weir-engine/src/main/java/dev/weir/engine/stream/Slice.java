package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Consecutive chunks of which the positions from {@code from} up to {@code to} belong to a stream. */
public record Slice(List<Chunk> chunks, long from, long to) {
    private static final int SCAN_CHUNKS_MAX = 4096;

    /** Reads at least the durable position {@code from}, and about {@code bytesMax} if there is that much. Blocks. */
    public static Slice load(Store store, StreamId id, StreamHead head, long from, int bytesMax) {
        Segment segment = head.segmentAt(id, from);
        List<Store.Entry> stored = scan(store, segment.stream(), from, bytesMax);
        List<Chunk> chunks = new ArrayList<>(stored.size());
        long reached = from;
        for (Store.Entry entry : stored) {
            Chunk chunk = Chunk.decode(Key.trailingNumber(entry.key()), entry.value());
            if (reached >= segment.upTo() || chunk.start() > reached) {
                break;
            }
            chunks.add(chunk);
            reached = chunk.end();
        }
        if (chunks.isEmpty()) {
            throw missing(id, from);
        }
        return new Slice(chunks, from, Math.min(reached, segment.upTo()));
    }

    /** Returns the stored chunks that end after a position. */
    static List<Store.Entry> scan(Store store, StreamId id, long from, long bytesMax) {
        byte[] end = id.key(Table.CHUNKS).toKey().prefixEnd().bytes();
        return store.scan(id.key(Table.CHUNKS).fixed(from + 1).toArray(), end, SCAN_CHUNKS_MAX, bytesMax);
    }

    static StoreDamagedException missing(StreamId id, long position) {
        return In.damaged("stream " + id + " has nothing at position " + position);
    }

    /** Returns the chunk that holds a position of this slice. */
    public Chunk chunkAt(long position) {
        int low = 0;
        int high = chunks.size() - 1;
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (chunks.get(middle).end() <= position) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return chunks.get(low);
    }

    /** What it keeps in memory, which is all of its chunks. */
    public long heldBytes() {
        long bytes = 0;
        for (Chunk chunk : chunks) {
            bytes += chunk.sizeBytes();
        }
        return bytes;
    }

    int sizeBytes() {
        int size = 0;
        for (Chunk chunk : chunks) {
            size += lastOffset(chunk) - firstOffset(chunk);
        }
        return size;
    }

    /** Returns consecutive slices as the body of a response. */
    static byte[] body(List<Slice> slices, boolean json) {
        int size = slices.stream().mapToInt(Slice::sizeBytes).sum();
        ByteBuffer body = ByteBuffer.allocate(json ? Math.max(2, size + 1) : size);
        if (json) {
            body.put((byte) '[');
        }
        for (Slice slice : slices) {
            for (Chunk chunk : slice.chunks) {
                body.put(chunk.data(), slice.firstOffset(chunk), slice.lastOffset(chunk) - slice.firstOffset(chunk));
            }
        }
        if (json) {
            body.put(body.capacity() - 1, (byte) ']');
        }
        return body.array();
    }

    private int firstOffset(Chunk chunk) {
        return chunk.offsetOf(Math.max(from, chunk.start()));
    }

    private int lastOffset(Chunk chunk) {
        return chunk.offsetOf(Math.min(to, chunk.end()));
    }
}
