package dev.weir.engine.operation;

import dev.weir.api.AgentCallException;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * One run's way to other agents. Its methods are called under the partition's lock and never block. Nothing leaves
 * before the partition's changes so far are durable, and everything can be repeated after a crash.
 */
public interface Peers {
    /**
     * A call to an agent.
     *
     * @param to null for the sender itself
     * @param isNew whether this run has drawn its key, so that no other can have sent it
     * @param startMillis when a scheduled call starts, or 0
     */
    record Message(
            @Nullable Address to,
            String method,
            byte[] arguments,
            SentCall call,
            boolean isNew,
            boolean awaited,
            long startMillis,
            @Nullable String traceparent) {}

    /** An agent of the sender's application, with its id values as JSON. */
    record Address(String type, byte[] id, @Nullable UUID phantom) {}

    /** How a call ended, or for one that is not awaited, that it was accepted. */
    sealed interface Answer {}

    /** The value is JSON, or empty if there is none. */
    record Value(byte[] json) implements Answer {}

    record Failure(AgentCallException.Reason reason, String message) implements Answer {}

    /** The other agent's code has refused the call. */
    record Refused(Ending ending) implements Answer {}

    /** A call on its way. Its callbacks run under the sender's lock. */
    interface Conversation {
        /** Copies a stream between the sender and the call, in the direction that the sender's end has. */
        void link(StreamRef own, int otherIndex, boolean bytes);

        /** Returns which call of the other agent an operation has become, unless it has not been accepted. */
        Optional<Entry.Linked> linked(long operation);

        /** Cancels the streams that are still open at the other agent. */
        void leave(Runnable onLeft);

        /** Returns what cancels those streams once the sender is erased. It has to run outside any lock, and tries only once. */
        Runnable farewell();

        /** Stops all work and all callbacks. */
        void stop();
    }

    /** Messages to one agent are accepted in the order in which they are sent. */
    Conversation send(Message message, Consumer<Answer> onAnswer);

    /** Makes the copy of the agent that an operation asked for. The result stops the work. */
    Runnable fork(long operation, UUID phantom, Consumer<Answer> onAnswer);

    /** Picks the phantom id for such a copy. */
    UUID newPhantomBeside();
}
