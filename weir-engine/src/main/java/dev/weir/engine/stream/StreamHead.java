package dev.weir.engine.stream;

import dev.weir.engine.core.Codec;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.ProducerTuple;
import org.jspecify.annotations.Nullable;

/**
 * All that is known of a stream apart from its items.
 *
 * @param tail the position after the last item
 * @param closer the producer request that closed the stream, whose retry still succeeds
 * @param writerSeq the last {@code Stream-Seq}, or empty
 */
public record StreamHead(
        long tail,
        long sizeBytes,
        @Nullable Ending ending,
        boolean deleted,
        @Nullable ProducerTuple closer,
        String writerSeq) {
    public static final StreamHead EMPTY = new StreamHead(0, 0, null, false, null, "");

    static final Codec<StreamHead> CODEC = new Codec<>(
            (out, head) -> out.number(head.tail)
                    .number(head.sizeBytes)
                    .optional(head.ending, Endings::write)
                    .flag(head.deleted)
                    .optional(
                            head.closer,
                            (o, tuple) ->
                                    o.text(tuple.id()).number(tuple.epoch()).number(tuple.seq()))
                    .text(head.writerSeq),
            in -> new StreamHead(
                    in.number(),
                    in.number(),
                    in.optional(Endings::read),
                    in.flag(),
                    in.optional(i -> new ProducerTuple(i.text(), i.number(), i.number())),
                    in.text()));

    StreamHead grown(long positions, long bytes) {
        return new StreamHead(tail + positions, sizeBytes + bytes, ending, deleted, closer, writerSeq);
    }

    StreamHead ended(Ending how, @Nullable ProducerTuple by) {
        return new StreamHead(tail, sizeBytes, how, deleted, by, writerSeq);
    }

    StreamHead tombstone() {
        return new StreamHead(tail, sizeBytes, ending == null ? Ending.CANCELLED : ending, true, closer, writerSeq);
    }

    StreamHead withWriterSeq(String seq) {
        return new StreamHead(tail, sizeBytes, ending, deleted, closer, seq);
    }
}
