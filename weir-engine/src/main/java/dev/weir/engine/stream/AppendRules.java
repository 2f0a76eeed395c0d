package dev.weir.engine.stream;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.ProducerState;
import dev.weir.protocol.streams.ProducerTuple;
import org.jspecify.annotations.Nullable;

/** Decides on appends from outside, in the order that the protocol gives its errors. */
public final class AppendRules {
    private static final Codec<ProducerState> PRODUCER = new Codec<>(AppendRules::write, AppendRules::read);

    private AppendRules() {}

    /** Changes the stream only when the outcome is {@link Appended.Outcome#STORED}. */
    public static Appended applyLocked(Partition partition, Stream stream, String contentType, Append append) {
        ProducerTuple tuple = append.producer();
        ProducerState producer = tuple == null ? null : partition.records().get(key(stream, tuple), PRODUCER);
        partition.requireRoomLocked();
        admit(stream, append.perSecondMax(), partition.platform().nowMillis());

        StreamHead head = stream.head();
        ProducerState.Verdict verdict =
                tuple == null ? ProducerState.Verdict.NEXT : ProducerState.judge(producer, tuple);
        if (!stream.isOpen()) {
            return new Appended(afterEnding(head, append, verdict), head.tail(), head.ending(), producer, head.runs());
        }
        Messages messages = messagesOf(append.content(), contentType);
        return switch (verdict) {
            case NEXT -> store(partition, stream, append, messages, producer);
            case DUPLICATE ->
                new Appended(
                        Appended.Outcome.ALREADY_DONE,
                        requireNonNull(producer).tailAfter(requireNonNull(tuple).seq()),
                        null,
                        producer,
                        head.runs());
            case GAP -> new Appended(Appended.Outcome.PRODUCER_GAP, head.tail(), null, producer, head.runs());
            case FENCED -> new Appended(Appended.Outcome.PRODUCER_FENCED, head.tail(), null, producer, head.runs());
            case BAD_EPOCH_START ->
                throw new Refusal(Refusal.Reason.INVALID, "A new Producer-Epoch has to start at Producer-Seq 0.");
        };
    }

    /** Returns the messages of a body that a stream of the given type can take. */
    public static @Nullable Messages messagesOf(Append.@Nullable Content content, String contentType) {
        if (content == null) {
            return null;
        }
        if (!MediaTypes.same(content.contentType(), contentType)) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The body's content type is not the stream's. Send Content-Type: " + contentType + ".");
        }
        return content.messages().get();
    }

    private static void admit(Stream stream, int perSecondMax, long nowMillis) {
        if (perSecondMax != Integer.MAX_VALUE && !stream.appendRate().admit(perSecondMax, nowMillis)) {
            throw new Refusal(
                    Refusal.Reason.TOO_MANY,
                    "The stream takes " + perSecondMax + " append requests a second. Retry later, or send batches.");
        }
    }

    private static Appended.Outcome afterEnding(StreamHead head, Append append, ProducerState.Verdict verdict) {
        ProducerTuple tuple = append.producer();
        if (tuple == null ? append.content() == null : tuple.equals(head.closer())) {
            return Appended.Outcome.ALREADY_DONE;
        }
        return verdict == ProducerState.Verdict.FENCED
                ? Appended.Outcome.PRODUCER_FENCED
                : Appended.Outcome.STREAM_ENDED;
    }

    private static Appended store(
            Partition partition,
            Stream stream,
            Append append,
            @Nullable Messages messages,
            @Nullable ProducerState before) {
        String writerSeq = append.writerSeq();
        // Header values are Latin-1, so comparing characters compares bytes.
        if (writerSeq != null && writerSeq.compareTo(stream.head().writerSeq()) <= 0) {
            throw new Refusal(Refusal.Reason.CONFLICT, "Stream-Seq has to sort after the last one that was accepted.");
        }
        if (messages != null) {
            if (!stream.hasRoomFor(messages.sizeBytes())) {
                throw new Refusal(
                        Refusal.Reason.TOO_LARGE, "The stream has reached this node's size limit. Use a new stream.");
            }
            stream.append(messages);
        }
        if (writerSeq != null) {
            stream.setWriterSeq(writerSeq);
        }
        ProducerTuple tuple = append.producer();
        if (append.close()) {
            stream.end(Ending.COMPLETED, tuple);
        }
        ProducerState after = null;
        if (tuple != null) {
            after = ProducerState.after(before, tuple, stream.head().tail());
            partition.records().put(key(stream, tuple), PRODUCER, after);
        }
        StreamHead head = stream.head();
        return new Appended(Appended.Outcome.STORED, head.tail(), head.ending(), after, head.runs());
    }

    private static Key key(Stream stream, ProducerTuple tuple) {
        return stream.id().key(Table.PRODUCERS).text(tuple.id()).toKey();
    }

    private static void write(Out out, ProducerState state) {
        out.number(state.epoch()).number(state.seq()).number(state.tails().length);
        for (int i = 0; i < state.tails().length; i++) {
            out.number(i == 0 ? state.tails()[0] : state.tails()[i - 1] - state.tails()[i]);
        }
    }

    private static ProducerState read(In in) {
        long epoch = in.number();
        long seq = in.number();
        long[] tails = new long[in.count()];
        for (int i = 0; i < tails.length; i++) {
            tails[i] = i == 0 ? in.number() : tails[i - 1] - in.number();
        }
        return new ProducerState(epoch, seq, tails);
    }
}
