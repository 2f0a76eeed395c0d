package dev.weir.engine.stream;

import java.util.LinkedHashSet;
import java.util.SequencedSet;

/** Bounds the stored items that one partition keeps in memory too. Guarded by its lock. */
final class ChunkMemory {
    /** What one stream may keep for its readers. That is enough for a long answer. */
    private static final long STREAM_BYTES_MAX = 256 * 1024;

    private final long bytesMax;

    /** The buffers that hold recent chunks, the least recently used first. */
    private final SequencedSet<ChunkBuffer> holders = new LinkedHashSet<>();

    private long recentBytes;
    private long tailBytes;

    /** Recent chunks and tails may each take {@code bytesMax}. */
    ChunkMemory(long bytesMax) {
        this.bytesMax = bytesMax;
    }

    long streamBytesMax() {
        return Math.min(STREAM_BYTES_MAX, bytesMax);
    }

    /** Notes that a buffer's recent chunks are in use, and has others give theirs up if need be. */
    void keep(ChunkBuffer buffer) {
        holders.addLast(buffer);
        while (recentBytes > bytesMax) {
            holders.getFirst().trim(0);
        }
    }

    void addRecent(ChunkBuffer buffer, long bytes, boolean isEmpty) {
        recentBytes += bytes;
        if (isEmpty) {
            holders.remove(buffer);
        }
    }

    void addTail(long bytes) {
        tailBytes += bytes;
    }

    boolean hasRoomForTails() {
        return tailBytes <= bytesMax;
    }
}
