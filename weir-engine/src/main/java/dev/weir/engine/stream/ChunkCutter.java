package dev.weir.engine.stream;

import dev.weir.engine.core.Key;
import dev.weir.engine.core.Table;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.IntStream;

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
     * follow the deletion of every chunk that ends in a span.
     */
    public static Consumer<Batch> around(Store store, StreamId id, List<Span> removed) {
        Map<Long, Chunk> across = new TreeMap<>();
        for (Span span : removed) {
            for (long border : List.of(span.from, span.to)) {
                for (Store.Entry stored : Slice.scan(store, id, border, 1)) {
                    Chunk chunk = Chunk.decode(Key.trailingNumber(stored.key()), stored.value());
                    if (chunk.start() < border) {
                        across.put(chunk.end(), chunk);
                    }
                }
            }
        }
        List<Store.Entry> parts = new ArrayList<>();
        for (Chunk chunk : across.values()) {
            for (Chunk part : partsOutside(chunk, removed)) {
                parts.add(new Store.Entry(id.key(Table.CHUNKS).fixed(part.end()).toArray(), part.encode()));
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
                parts.add(part(chunk, from, to));
            }
            from = Math.max(from, span.to);
        }
        if (from < chunk.end()) {
            parts.add(part(chunk, from, chunk.end()));
        }
        return parts;
    }

    private static Chunk part(Chunk chunk, long from, long to) {
        int first = chunk.offsetOf(from);
        int last = chunk.offsetOf(to);
        int[] ends = IntStream.concat(
                        Arrays.stream(chunk.ends(), 0, chunk.count()).filter(end -> end > first && end < last),
                        IntStream.of(last))
                .map(end -> end - first)
                .toArray();
        boolean continued =
                to == chunk.end() ? chunk.continued() : Arrays.binarySearch(chunk.ends(), 0, chunk.count(), last) < 0;
        return new Chunk(
                from, chunk.json(), Arrays.copyOfRange(chunk.data(), first, last), ends, ends.length, continued);
    }
}
