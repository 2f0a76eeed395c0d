package dev.weir.engine.access;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.stream.Append;
import dev.weir.engine.stream.AppendRules;
import dev.weir.engine.stream.Stream;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.Messages;
import org.jspecify.annotations.Nullable;

/**
 * What a new stream or fork starts with.
 *
 * @param content its first messages of its own, if any
 * @param expiry null for none, or in a fork for that of its source
 */
public record Opening(
        Append.@Nullable Content content,
        boolean closed,
        @Nullable Expiry expiry) {
    /** Returns the messages, or refuses if a stream of this type and on this node cannot take them. */
    public @Nullable Messages messagesFor(String contentType, Limits limits) {
        Messages messages = AppendRules.messagesOf(content, contentType);
        if (messages != null && messages.sizeBytes() > limits.streamBytesMax()) {
            throw new Refusal(Refusal.Reason.TOO_LARGE, "The body is past this node's size limit for a stream.");
        }
        return messages;
    }

    /** Puts what {@link #messagesFor} returned into the new stream. */
    public void fill(Stream stream, @Nullable Messages messages) {
        if (messages != null) {
            stream.append(messages);
        }
        if (closed) {
            stream.end(Ending.COMPLETED);
        }
    }
}
