package dev.weir.engine.stream;

import dev.weir.store.Batch;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the chunk that a stream is still filling is stored: as a stack of parts, in numbered slots that are written over.
 *
 * <p>Each commit writes one slot. It works like counting in base {@link #FAN_IN}: a commit adds a part, and one that carries
 * replaces the parts below it with their sum. So a few dozen keys hold any number of commits, an item is written about three
 * times, and nothing has to be deleted until the stream ends. The stack is the slots from 0 on for as long as each starts where
 * the one before ends. Later slots are stale, and slot 0 never is. Guarded by the partition's lock.
 */
final class Tail {
    private static final int FAN_IN = 16;

    private final StreamId id;

    /** Where each part of the stack ends. */
    private long[] ends = new long[0];

    private int depth;
    private int commits;

    /** How many slots may be stored, the stale ones included. */
    private int slots;

    /** What one slot holds. {@code commits} is how many the tail had taken with it. */
    record Part(Chunk chunk, int commits) {}

    Tail(StreamId id) {
        this.id = id;
    }

    Tail(StreamId id, List<Part> stack, int slots) {
        this.id = id;
        this.ends = stack.stream().mapToLong(part -> part.chunk.end()).toArray();
        this.depth = stack.size();
        this.commits = stack.isEmpty() ? 0 : stack.getLast().commits;
        this.slots = slots;
    }

    /** Stores what a chunk has gained, if anything. */
    void extend(Batch batch, Chunk chunk) {
        if (depth > 0 && ends[depth - 1] == chunk.end()) {
            return;
        }
        commits++;
        for (int rest = commits; rest % FAN_IN == 0; rest /= FAN_IN) {
            depth -= FAN_IN - 1;
        }
        long from = depth == 0 ? chunk.start() : ends[depth - 1];
        batch.put(StoredChunks.slotKey(id, depth), chunk.encodePart(from, commits));
        ends = depth == ends.length ? Arrays.copyOf(ends, depth + FAN_IN / 2) : ends;
        ends[depth++] = chunk.end();
        slots = Math.max(slots, depth);
    }

    /** Starts an empty stack, in the commit that stores the last one as a chunk. */
    void restart(Batch batch, @Nullable Chunk next) {
        boolean hadParts = depth > 0;
        depth = 0;
        commits = 0;
        if (next != null) {
            extend(batch, next);
        } else if (hadParts) {
            batch.delete(StoredChunks.slotKey(id, 0));
        }
    }

    /** Deletes the stale slots, which hold copies of items. */
    void dropStale(Batch batch) {
        for (; slots > depth; slots--) {
            batch.delete(StoredChunks.slotKey(id, slots - 1));
        }
    }
}
