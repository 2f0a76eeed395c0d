package dev.weir.engine.stream;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.store.Batch;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

class ChunkCutterTest {
    private static final StreamId ID = new StreamId(new Owner(1, 2), new StreamRef(1, 1));

    @Property(seed = "16", tries = 200)
    void whatIsOutsideTheSpansStaysWithItsBorders(@ForAll long seed, @ForAll boolean json) {
        Random random = new Random(seed);
        MemoryStore store = new MemoryStore();
        long tail = 0;
        for (int chunks = 1 + random.nextInt(4); chunks > 0; chunks--) {
            ChunkBuilder builder = new ChunkBuilder(tail, json);
            for (int messages = 1 + random.nextInt(5); messages > 0; messages--) {
                byte[] message = Integer.toString(random.nextInt(100_000)).getBytes(UTF_8);
                if (json) {
                    builder.addItem(message, 0, message.length);
                } else {
                    builder.addBytes(message, 0, message.length, random.nextBoolean());
                }
            }
            Chunk chunk = builder.view();
            tail = chunk.end();
            store.commit(new Batch().put(key(tail), chunk.encode()));
        }
        long[] borders = random.longs(4, 0, tail + 2).sorted().toArray();
        List<ChunkCutter.Span> spans = new ArrayList<>(
                List.of(new ChunkCutter.Span(borders[0], borders[1]), new ChunkCutter.Span(borders[2], borders[3])));
        spans.removeIf(ChunkCutter.Span::isEmpty);

        NavigableMap<Long, String> expected = positions(store);
        Batch batch = new Batch();
        for (ChunkCutter.Span span : spans) {
            expected.subMap(span.from(), span.to()).clear();
            batch.deleteRange(key(span.from() + 1), key(span.to() + 1));
        }
        ChunkCutter.around(store, ID, spans).accept(batch);
        store.commit(batch);
        assertThat(positions(store)).isEqualTo(expected);
    }

    private static byte[] key(long end) {
        return ID.key(Table.CHUNKS).fixed(end).toArray();
    }

    /** Returns what is at each position, with a mark where a message ends. */
    private static NavigableMap<Long, String> positions(Store store) {
        NavigableMap<Long, String> found = new TreeMap<>();
        for (Chunk chunk : StoredChunks.after(store, ID, 0, Long.MAX_VALUE).all()) {
            for (long at = chunk.start(); at < chunk.end(); at++) {
                int from = chunk.offsetOf(at);
                int to = chunk.offsetOf(at + 1);
                boolean ends = at + 1 == chunk.end() ? !chunk.continued() : Arrays.binarySearch(chunk.ends(), to) >= 0;
                assertThat(found.put(at, new String(chunk.data(), from, to - from, UTF_8) + (ends ? "|" : "")))
                        .isNull();
            }
        }
        return found;
    }
}
