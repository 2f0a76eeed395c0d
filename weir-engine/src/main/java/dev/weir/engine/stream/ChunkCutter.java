package dev.weir.engine.stream;

import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;

/** Cuts the stored chunks that lie across the borders of what is removed from a stream. It blocks. */
public final class ChunkCutter {
    private ChunkCutter() {}

    /** The positions from one up to but excluding another. */
    public record Span(long from, long to) {
        public boolean isEmpty() {
            return from >= to;
        }
    }

    /**
     * Returns the writes that leave of those chunks what is outside the spans, which are in order and not empty. They have to
     * follow the deletion of every chunk that ends in a span. The stream has been trimmed past them, so none reaches its tail.
     */
    public static Consumer<Batch> around(Store store, StreamId id, List<Span> removed) {
        Map<Long, Chunk> across = new TreeMap<>();
        for (Span span : removed) {
            for (long border : List.of(span.from, span.to)) {
                for (Chunk chunk : StoredChunks.between(store, id, border, Long.MAX_VALUE, 1)) {
                    if (chunk.start() < border) {
                        across.put(chunk.end(), chunk);
                    }
                }
            }
        }
        List<Store.Entry> parts = new ArrayList<>();
        for (Chunk chunk : across.values()) {
            for (Chunk part : partsOutside(chunk, removed)) {
                parts.add(new Store.Entry(StoredChunks.key(id, part.end()), part.encode()));
            }
        }
        // A chunk whose end stays is written over, since its key is its end.
        return batch -> parts.forEach(part -> batch.put(part.key(), part.value()));
    }

    private static List<Chunk> partsOutside(Chunk chunk, List<Span> removed) {
        List<Chunk> parts = new ArrayList<>();
        long from = chunk.start();
        for (Span span : removed) {
            long to = Math.min(span.from, chunk.end());
            if (from < to) {
                parts.add(chunk.part(from, to));
            }
            from = Math.max(from, span.to);
        }
        if (from < chunk.end()) {
            parts.add(chunk.part(from, chunk.end()));
        }
        return parts;
    }
}
