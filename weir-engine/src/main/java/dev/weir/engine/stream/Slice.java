package dev.weir.engine.stream;

import dev.weir.store.Store;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/** Consecutive chunks of which the positions from {@code from} up to {@code to} belong to a stream. */
public record Slice(List<Chunk> chunks, long from, long to) {
    /** Reads at least the durable position {@code from}, and about {@code bytesMax} if there is that much. Blocks. */
    public static Slice load(Store store, StreamId id, StreamHead head, long from, int bytesMax) {
        return load(store, id, head, from, head.tail(), bytesMax);
    }

    /** {@code chunksEnd} is where the stored chunks are expected to end. Stopping there keeps the scan off the tail's slots. */
    static Slice load(Store store, StreamId id, StreamHead head, long from, long chunksEnd, int bytesMax) {
        Segment segment = head.segmentAt(id, from);
        List<Chunk> stored =
                segment.stream().equals(id) ? StoredChunks.between(store, id, from, chunksEnd, bytesMax) : List.of();
        if (stored.isEmpty()) {
            stored = StoredChunks.after(store, segment.stream(), from, bytesMax).all();
        }
        List<Chunk> chunks = new ArrayList<>(stored.size());
        long reached = from;
        long bytes = 0;
        for (Chunk chunk : stored) {
            if (reached >= segment.upTo() || chunk.start() > reached || bytes >= bytesMax) {
                break;
            }
            if (chunk.end() > reached) {
                chunks.add(chunk);
                reached = chunk.end();
                bytes += chunk.sizeBytes();
            }
        }
        if (chunks.isEmpty()) {
            throw StoredChunks.missing(id, from);
        }
        return new Slice(chunks, from, Math.min(reached, segment.upTo()));
    }

    Slice upTo(long position) {
        return position >= to
                ? this
                : new Slice(
                        chunks.stream()
                                .filter(chunk -> chunk.start() < position)
                                .toList(),
                        from,
                        position);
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

    void addPieces(List<ByteBuffer> pieces) {
        for (Chunk chunk : chunks) {
            pieces.add(ByteBuffer.wrap(chunk.data(), firstOffset(chunk), lastOffset(chunk) - firstOffset(chunk)));
        }
    }

    private int firstOffset(Chunk chunk) {
        return chunk.offsetOf(Math.max(from, chunk.start()));
    }

    private int lastOffset(Chunk chunk) {
        return chunk.offsetOf(Math.min(to, chunk.end()));
    }
}
