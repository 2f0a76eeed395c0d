package dev.weir.engine.stream;

import dev.weir.store.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The items of one stream that are in memory. From the oldest on, they are: recent chunks, which are durable and kept for
 * readers; chunks on their way to the store; and the open chunk, which grows across commits and is stored as the {@link Tail}.
 * Guarded by the partition's lock.
 */
final class ChunkBuffer {
    private static final int TAIL_BYTES_MAX = 16 * 1024;

    /** A chunk of this size is worth its key. So a commit that brings as much closes the chunk, and so does a lack of memory. */
    private static final int CHUNK_BYTES_MIN = 1024;

    private final StreamId id;
    private final ChunkMemory memory;

    /** Consecutive, and followed by {@link #open}. */
    private final Deque<Chunk> chunks = new ArrayDeque<>(2);

    private @Nullable ChunkBuilder open;
    private @Nullable Tail tail;

    /** How many of the newest chunks no commit has taken, and how many before those the commit in progress has. */
    private int unsealed;

    private int committing;
    private long recentBytes;
    private long tailBytes;

    ChunkBuffer(StreamId id, ChunkMemory memory, StoredStream stored) {
        this.id = id;
        this.memory = memory;
        if (stored.slots() > 0) {
            tail = new Tail(id, stored.tail(), stored.slots());
        }
        if (!stored.tail().isEmpty()) {
            open = ChunkBuilder.joining(
                    stored.tail().stream().map(Tail.Part::chunk).toList());
            countTail();
        }
    }

    /**
     * Returns a chunk with room for {@code bytes}, unless it is new.
     *
     * @param position where those go
     * @param comingBytes how much is about to be added in all
     */
    ChunkBuilder builderFor(long position, boolean json, int bytes, int comingBytes) {
        if (open != null && open.roomBytes() < bytes) {
            closeChunk();
        }
        if (open == null) {
            open = new ChunkBuilder(position, json);
        }
        open.reserve(Math.max(bytes, Math.min(comingBytes, open.roomBytes())));
        return open;
    }

    private void closeChunk() {
        if (open != null) {
            chunks.add(open.view());
            unsealed++;
            open = null;
        }
    }

    /** Whether the next commit closes the open chunk even if it has not grown. */
    boolean isTailTooLarge() {
        return open != null && open.sizeBytes() >= (memory.hasRoomForTails() ? TAIL_BYTES_MAX : CHUNK_BYTES_MIN);
    }

    /**
     * Writes what is new, and returns the chunks among that.
     *
     * @param whole whether every item has to be in a chunk afterwards, and nowhere else
     */
    List<Chunk> seal(Batch batch, long newBytes, boolean whole) {
        if (whole || newBytes >= CHUNK_BYTES_MIN || isTailTooLarge()) {
            closeChunk();
        }
        List<Chunk> closed = newest(0, unsealed);
        closed.forEach(chunk -> batch.put(StoredChunks.key(id, chunk.end()), chunk.encode()));
        if (tail != null && !closed.isEmpty()) {
            tail.restart(batch, open == null ? null : open.view());
        } else if (open != null) {
            tail = tail == null ? new Tail(id) : tail;
            tail.extend(batch, open.view());
        }
        if (tail != null && whole) {
            tail.dropStale(batch);
            tail = null;
        }
        committing = unsealed;
        unsealed = 0;
        countTail();
        return closed;
    }

    private List<Chunk> newest(int skipped, int count) {
        return count == 0
                ? List.of()
                : chunks.reversed().stream().skip(skipped).limit(count).toList().reversed();
    }

    /** Learns that what was sealed is durable. */
    void committed(boolean wanted) {
        if (committing > 0 || !wanted) {
            newest(unsealed, committing).forEach(chunk -> countRecent(chunk.heapBytes()));
            committing = 0;
            keepRecent(wanted ? memory.streamBytesMax() : 0);
        }
    }

    /** Returns where the items in memory start, or -1 if there are none. */
    long start() {
        return !chunks.isEmpty() ? chunks.getFirst().start() : open != null ? open.start() : -1;
    }

    /** Keeps consecutive chunks that a reader has loaded, if they are the last before those in memory and all of them fit. */
    void remember(List<Chunk> loaded, long streamTail) {
        long bytes = loaded.stream().mapToLong(Chunk::heapBytes).sum();
        if (loaded.getLast().end() == (start() < 0 ? streamTail : start())
                && recentBytes + bytes <= memory.streamBytesMax()) {
            loaded.reversed().forEach(chunks::addFirst);
            countRecent(bytes);
            memory.keep(this);
        }
    }

    /** Returns what memory holds from a position on, up to {@code limit}, or null if the store has to be read. */
    @Nullable
    Slice slice(long from, long limit, int bytesMax) {
        if (open != null && open.start() <= from) {
            return new Slice(List.of(open.view()), from, limit);
        }
        if (start() < 0 || start() > from) {
            return null;
        }
        List<Chunk> found = new ArrayList<>();
        if (open != null) {
            found.add(open.view());
        }
        for (Iterator<Chunk> newestFirst = chunks.descendingIterator();
                found.isEmpty() || found.getLast().start() > from; ) {
            found.add(newestFirst.next());
        }
        List<Chunk> taken = new ArrayList<>(found.size());
        int bytes = 0;
        for (Chunk chunk : found.reversed()) {
            if (chunk.start() >= limit || bytes >= bytesMax) {
                break;
            }
            taken.add(chunk);
            bytes += chunk.sizeBytes();
        }
        if (recentBytes > 0) {
            memory.keep(this);
        }
        return new Slice(taken, from, Math.min(limit, taken.getLast().end()));
    }

    private void keepRecent(long bytesMax) {
        trim(bytesMax);
        if (recentBytes > 0) {
            memory.keep(this);
        }
    }

    /** Drops the oldest recent chunks. */
    void trim(long bytesMax) {
        while (recentBytes > bytesMax) {
            countRecent(-chunks.removeFirst().heapBytes());
        }
    }

    /** Drops all, since the stream leaves memory or is removed. */
    void release() {
        trim(0);
        chunks.clear();
        open = null;
        tail = null;
        unsealed = 0;
        committing = 0;
        countTail();
    }

    private void countRecent(long bytes) {
        recentBytes += bytes;
        memory.addRecent(this, bytes, recentBytes == 0);
    }

    private void countTail() {
        long bytes = open == null ? 0 : open.view().heapBytes();
        memory.addTail(bytes - tailBytes);
        tailBytes = bytes;
    }
}
