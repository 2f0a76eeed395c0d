package dev.weir.engine.journal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.core.Digests;
import dev.weir.engine.stream.Chunk;
import dev.weir.engine.stream.Slice;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SequencedMap;

/**
 * Works out digests that format 1 did not record, from the results and items that it stored. It does so for the latest turn
 * in which each method wrote to each of its outputs. Earlier ones prove nothing, since format 1 let new code change them.
 */
public final class Format1Digests {
    /** Streams inside items get ever higher indexes, and count as one output from here on. */
    private static final int INDEX_MAX = 32;

    /** How many of an output's latest streams are remembered. A fork has the items of only some of those in its journal. */
    private static final int STREAMS_MAX = 64;

    private static final int READ_BYTES = 1 << 20;

    private final Map<Long, String> methods = new HashMap<>();
    private final Map<StreamRef, Long> positions = new HashMap<>();
    private final Map<Output, SequencedMap<StreamRef, List<Items>>> latest = new HashMap<>();
    private long turn;

    /** Names an entry of a journal by its page, and its index there. */
    public record Place(long page, int index) {}

    private record Output(String method, int index) {}

    private record Items(Place place, long turn, StreamRef stream, long from, long to) {}

    private Format1Digests() {}

    /** Returns the journal with those digests. One that has a checkpoint or an audit has no need of them. Blocks. */
    public static StoredJournal addTo(StoredJournal journal, Store store) {
        if (journal.checkpoint() != null
                || journal.stretch().isEmpty()
                || journal.stretch().auditPage() >= 0) {
            return journal;
        }
        Format1Digests scan = new Format1Digests();
        JournalPage.forEach(store, journal.owner(), journal.firstPage(), journal.endPage(), scan::take);
        TrimPoint trimmed = TrimPoint.load(store, journal.owner());
        Map<Place, Integer> digests = new HashMap<>();
        for (SequencedMap<StreamRef, List<Items>> streams : scan.latest.values()) {
            for (List<Items> ofTurn : streams.sequencedValues().reversed()) {
                StreamId id = new StreamId(journal.owner(), ofTurn.getFirst().stream);
                StreamHead head = StreamHead.load(store, id);
                if (!head.deleted()
                        && ofTurn.getFirst().from >= head.first()
                        && ofTurn.getLast().to <= head.tail()
                        && !trimmed.covers(id.ref())) {
                    ofTurn.forEach(items -> digests.put(items.place, digestUnlessErased(store, id, head, items)));
                    break;
                }
            }
        }
        return journal.with(digests);
    }

    private void take(JournalPage page) {
        for (int i = 0; i < page.entries().size(); i++) {
            Entry entry = page.entries().get(i);
            turn += entry instanceof Entry.Event ? 1 : 0;
            switch (entry) {
                case Entry.Invoked call -> methods.put(call.invocation(), call.method());
                case Entry.Moved moved when !moved.stream().isInput() -> take(moved, new Place(page.number(), i));
                case Entry.Ended ended -> positions.remove(ended.stream());
                case Entry.Done done -> methods.remove(done.invocation());
                default -> {}
            }
        }
    }

    private void take(Entry.Moved moved, Place place) {
        StreamRef stream = moved.stream();
        String method = methods.get(stream.invocation());
        long to = positions.merge(stream, moved.count(), Long::sum);
        if (method != null && moved.digest() == 0) {
            SequencedMap<StreamRef, List<Items>> streams = latest.computeIfAbsent(
                    new Output(method, Math.min(stream.index(), INDEX_MAX)), _ -> new LinkedHashMap<>());
            List<Items> known = streams.get(stream);
            List<Items> ofTurn = known != null && known.getLast().turn == turn ? known : new ArrayList<>();
            ofTurn.add(new Items(place, turn, stream, to - moved.count(), to));
            streams.putLast(stream, ofTurn);
            if (streams.size() > STREAMS_MAX) {
                streams.pollFirstEntry();
            }
        }
    }

    /** The stream may have been erased since its head was read. */
    private static int digestUnlessErased(Store store, StreamId id, StreamHead head, Items items) {
        try {
            return digestOf(store, id, head, items);
        } catch (StoreDamagedException e) {
            if (StreamHead.load(store, id).deleted()) {
                return 0;
            }
            throw e;
        }
    }

    /**
     * Returns 0 where the same code could give another. The digest of bytes depends on how they were divided, and format 1 wrote
     * some maps, which are lists of pairs, in an order that differs between JVMs.
     */
    private static int digestOf(Store store, StreamId id, StreamHead head, Items items) {
        int digest = 0;
        for (long position = items.from; position < items.to; ) {
            Slice slice = Slice.load(store, id, head, position, READ_BYTES);
            for (; position < Math.min(slice.to(), items.to); position++) {
                Chunk chunk = slice.chunkAt(position);
                if (!chunk.json()) {
                    return 0;
                }
                int start = chunk.offsetOf(position);
                int comma = chunk.offsetOf(position + 1) - 1;
                if (new String(chunk.data(), start, comma - start, UTF_8).contains("],[")) {
                    return 0;
                }
                digest += Digests.of(position, chunk.data(), start, comma - start);
            }
        }
        return digest;
    }
}
