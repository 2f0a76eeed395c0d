package dev.weir.engine.stream;

import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.List;

/**
 * A stream's durable head, and what a writer needs to go on with it.
 *
 * @param tail the parts of the chunk that it is filling
 * @param slots how many slots of its {@link Tail} are stored
 */
record StoredStream(StreamHead head, List<Tail.Part> tail, int slots) {
    /** The stored head of an open stream may lag by a few chunks and the tail, which are counted in. Blocks. */
    static StoredStream load(Store store, StreamId id) {
        byte[] stored = store.get(id.key(Table.HEADS).toArray());
        StreamHead head = stored == null ? StreamHead.EMPTY : StreamHead.CODEC.decode(stored);
        while (head.ending() == null) {
            StoredChunks found = StoredChunks.after(store, id, head.tail(), Chunk.TARGET_BYTES);
            for (Chunk chunk : found.all()) {
                if (chunk.start() > head.tail()) {
                    throw StoredChunks.missing(id, head.tail());
                }
                if (chunk.end() > head.tail()) {
                    head = head.grown(chunk.end() - head.tail(), chunk.sizeBytes() - chunk.offsetOf(head.tail()));
                }
            }
            if (found.chunks().isEmpty()) {
                return new StoredStream(head, found.tail(), found.slots());
            }
        }
        return of(head);
    }

    static StoredStream of(StreamHead head) {
        return new StoredStream(head, List.of(), 0);
    }
}
