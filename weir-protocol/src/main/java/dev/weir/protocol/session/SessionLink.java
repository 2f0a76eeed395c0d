package dev.weir.protocol.session;

import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.Page;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * All that a {@link SessionMachine} asks of the world. Callbacks run later, on the machine's thread. When something
 * fails there is no callback: the connection is dropped instead.
 */
public interface SessionLink {
    /** How far a stream has durably got. */
    record Extent(long tail, @Nullable Ending ending) {}

    void send(ServerMessage message);

    /** Closes the connection after what has been sent. */
    void close(int code);

    /** Learns how many more bytes of input wait to be durable, or fewer, so that it can push back on the client. */
    void countInput(long bytes);

    /** Calls back once the network has room for more. */
    void whenWritable(Runnable next);

    /** Answers with {@link SessionMachine#accepted} or {@link SessionMachine#reject}. */
    void attach(ClientMessage.Attach request);

    /** Waits for the method to end. The value is plain JSON, or null if there is none. */
    void awaitOutcome(BiConsumer<Ending, byte @Nullable []> next);

    /** Says whether and how the method has ended, without waiting. */
    void peekOutcome(Consumer<Extent> next);

    /** Waits until a stream is longer than a position, or has ended. */
    void awaitBeyond(int stream, boolean bytes, long position, Consumer<Extent> next);

    /** Reads some of a stream from a position on, without waiting. */
    void read(int stream, boolean bytes, long from, Consumer<Page> next);

    /** Changes a stream unless it has ended, in one commit, and calls back when that is durable. */
    void write(
            int stream,
            List<Messages> items,
            List<SessionStream> nested,
            @Nullable Ending ending,
            Consumer<Extent> next);

    /** Stores outputs that the client is about to be told of. */
    void remember(List<SessionStream> outputs, Runnable next);

    /** Says that a stream will not be read or written again. */
    void release(int stream);

    /** Cancels whatever the invocation still has open, the given inputs included. */
    void abandon(List<Integer> inputs, Runnable next);

    /** Whether the client may be told what agent code has thrown. */
    boolean isAdmin();
}
