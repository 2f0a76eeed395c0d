package dev.weir.engine.stream;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.Page;
import dev.weir.protocol.streams.ProducerTuple;
import dev.weir.protocol.streams.Runs;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a stream apart from its items.
 *
 * @param tail the position after the last item
 * @param sizeBytes the size of its own items, without the inherited ones
 * @param closer the producer request that closed the stream, whose retry still succeeds
 * @param writerSeq the last {@code Stream-Seq}, or empty
 * @param inherited where a fork's items up to its cut are stored, oldest first
 * @param first the position before which the items are removed, by retention or erasure
 * @param runs who wrote which items. They take about 10 bytes for each restart after which the stream has grown.
 */
public record StreamHead(
        long tail,
        long sizeBytes,
        @Nullable Ending ending,
        boolean deleted,
        @Nullable ProducerTuple closer,
        String writerSeq,
        List<Segment> inherited,
        long first,
        Runs runs) {
    public static final StreamHead EMPTY = new StreamHead(0, 0, null, false, null, "", List.of(), 0, Runs.NONE);

    /** A head is written again and again, so it has to stay small. */
    private static final int SEGMENTS_MAX = 256;

    public static final Codec<StreamHead> CODEC = new Codec<>(
            (out, head) -> out.number(head.tail)
                    .number(head.sizeBytes)
                    .optional(head.ending, Endings::write)
                    .flag(head.deleted)
                    .optional(
                            head.closer,
                            (o, tuple) ->
                                    o.text(tuple.id()).number(tuple.epoch()).number(tuple.seq()))
                    .text(head.writerSeq)
                    .list(head.inherited, Segment::write)
                    .number(head.first)
                    .list(head.runs.all(), (o, run) -> o.number(run.after()).fixed(run.id())),
            in -> new StreamHead(
                    in.number(),
                    in.number(),
                    in.optional(Endings::read),
                    in.flag(),
                    in.optional(i -> new ProducerTuple(i.text(), i.number(), i.number())),
                    in.text(),
                    in.list(Segment::read),
                    // Format 1 ends here.
                    in.hasMore() ? in.number() : 0,
                    in.hasMore() ? new Runs(in.list(i -> new Runs.Run(i.number(), i.fixed()))) : Runs.NONE));

    /** Reads a stream's durable head. Blocks. */
    public static StreamHead load(Store store, StreamId id) {
        return StoredStream.load(store, id).head();
    }

    /** Makes this the head of a new stream that nobody uses before it is durable. */
    public void storeLocked(Partition partition, StreamId id) {
        byte[] stored = CODEC.encode(this);
        partition.writeLocked(
                stored.length, batch -> batch.put(id.key(Table.HEADS).toArray(), stored));
    }

    /** Returns the head of an open stream that shares the first {@code cut} positions of this one, whose id is given. */
    public StreamHead forkedAt(StreamId id, long cut) {
        List<Segment> segments = new ArrayList<>();
        long reached = 0;
        for (int i = 0; reached < cut; i++) {
            Segment next = i < inherited.size() ? inherited.get(i) : new Segment(id, cut);
            reached = Math.min(cut, next.upTo());
            segments.add(new Segment(next.stream(), reached));
        }
        if (segments.size() > SEGMENTS_MAX) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "A stream can descend from " + SEGMENTS_MAX + " others. Fork at an earlier offset.");
        }
        return new StreamHead(
                cut, 0, null, false, null, "", List.copyOf(segments), Math.min(first, cut), runs.upTo(cut));
    }

    public StreamHead endedAs(@Nullable Ending how, boolean tombstone) {
        return new StreamHead(tail, sizeBytes, how, tombstone, closer, writerSeq, inherited, first, runs);
    }

    StreamHead asDeleted() {
        return endedAs(Objects.requireNonNullElse(ending, Ending.CANCELLED), true);
    }

    public Page pageWithoutBody(long from, long to) {
        return pageOf(from, to, new byte[0]);
    }

    Page pageOf(long from, long to, byte[] body) {
        return new Page(from, to, body, to == tail, to == tail ? ending : null, runs);
    }

    public Offset tailOffset() {
        return runs.offsetAt(tail);
    }

    /** Whether an offset is one of this stream's, although retention may have removed the items there. */
    public boolean has(Offset offset) {
        return runs.include(offset, tail);
    }

    /** Whether the stream has items that it inherited and none of its own. */
    public boolean isAllInherited() {
        return !inherited.isEmpty() && inherited.getLast().upTo() == tail;
    }

    /** Returns where a position of the stream with this head and id is stored. */
    Segment segmentAt(StreamId id, long position) {
        return inherited.stream()
                .filter(segment -> position < segment.upTo())
                .findFirst()
                .orElse(new Segment(id, tail));
    }

    StreamHead grown(long positions, long bytes) {
        return new StreamHead(
                tail + positions, sizeBytes + bytes, ending, deleted, closer, writerSeq, inherited, first, runs);
    }

    StreamHead ended(Ending how, @Nullable ProducerTuple by) {
        return new StreamHead(tail, sizeBytes, how, deleted, by, writerSeq, inherited, first, runs);
    }

    /** The size of what goes is estimated, since the items are not read. */
    public StreamHead trimmedTo(long position) {
        long ownFirst =
                Math.max(first, inherited.isEmpty() ? 0 : inherited.getLast().upTo());
        long left =
                position <= ownFirst ? sizeBytes : (long) ((double) sizeBytes * (tail - position) / (tail - ownFirst));
        return new StreamHead(tail, left, ending, deleted, closer, writerSeq, inherited, position, runs);
    }

    StreamHead withRun(long id) {
        return new StreamHead(
                tail, sizeBytes, ending, deleted, closer, writerSeq, inherited, first, runs.plus(tail, id));
    }

    StreamHead withWriterSeq(String seq) {
        return new StreamHead(tail, sizeBytes, ending, deleted, closer, seq, inherited, first, runs);
    }

    /** Tells from a stored item whether a stream that has some holds JSON. Blocks. */
    public boolean holdsJson(Store store, StreamId id) {
        return Slice.load(store, id, this, tail - 1, 1).chunks().getFirst().json();
    }
}
