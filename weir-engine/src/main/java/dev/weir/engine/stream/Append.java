package dev.weir.engine.stream;

import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.ProducerTuple;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * A request to add to a stream, to close it, or both.
 *
 * @param content null for a request that only closes
 * @param writerSeq the {@code Stream-Seq} header
 */
public record Append(
        @Nullable Content content,
        boolean close,
        @Nullable ProducerTuple producer,
        @Nullable String writerSeq,
        int perSecondMax) {

    /**
     * A request's body.
     *
     * @param messages gives the messages, or throws what is wrong with the body. The protocol wants a closed stream or
     *     the wrong content type reported first, and only the engine knows about those.
     */
    public record Content(String contentType, Supplier<Messages> messages) {}
}
