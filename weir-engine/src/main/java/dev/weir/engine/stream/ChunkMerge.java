package dev.weir.engine.stream;

import dev.weir.store.Batch;
import java.util.ArrayList;
import java.util.List;

/**
 * Replaces many small stored chunks with one. Format 1 stored a chunk for each commit, and the first reader of those leaves
 * them merged for the next.
 */
record ChunkMerge(Chunk merged) {
    private static final int CHUNKS_MIN = 16;
    private static final int SMALL_BYTES = 512;

    /** Returns the merges that are worth making among consecutive chunks. */
    static List<ChunkMerge> among(List<Chunk> chunks) {
        List<ChunkMerge> merges = new ArrayList<>(0);
        for (int from = 0, to = 0; from < chunks.size(); from = Math.max(to, from + 1), to = from) {
            for (int bytes = 0;
                    to < chunks.size() && chunks.get(to).sizeBytes() < SMALL_BYTES && bytes < Chunk.TARGET_BYTES / 2;
                    to++) {
                bytes += chunks.get(to).sizeBytes();
            }
            if (to - from >= CHUNKS_MIN) {
                List<Chunk> small = chunks.subList(from, to);
                merges.add(new ChunkMerge(ChunkBuilder.joining(small).view()));
            }
        }
        return merges;
    }

    void write(Batch batch, StreamId id) {
        batch.deleteRange(StoredChunks.key(id, merged.start() + 1), StoredChunks.key(id, merged.end()))
                .put(StoredChunks.key(id, merged.end()), merged.encode());
    }
}
