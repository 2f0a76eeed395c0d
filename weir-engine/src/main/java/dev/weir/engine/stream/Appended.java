package dev.weir.engine.stream;

import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.ProducerState;
import dev.weir.protocol.streams.Runs;
import org.jspecify.annotations.Nullable;

/**
 * What became of an {@link Append}.
 *
 * @param tail the position after the request's content, or the stream's tail if it was not taken
 * @param producer what the stream now holds about the request's producer
 */
public record Appended(
        Outcome outcome,
        long tail,
        @Nullable Ending ending,
        @Nullable ProducerState producer,
        Runs runs) {
    public Offset next() {
        return runs.offsetAt(tail);
    }

    public enum Outcome {
        STORED,
        /** A retry, or the closing of a stream that has ended. */
        ALREADY_DONE,
        STREAM_ENDED,
        PRODUCER_GAP,
        PRODUCER_FENCED
    }
}
