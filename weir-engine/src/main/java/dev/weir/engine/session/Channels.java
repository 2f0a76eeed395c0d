package dev.weir.engine.session;

import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Futures;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Messages;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * The streams of calls by their ids, nested ones too, for a caller that keeps track of them itself. Writes go by
 * position, so repeating one does no harm.
 */
public final class Channels {
    private final Partitions partitions;

    public Channels(Partitions partitions) {
        this.partitions = partitions;
    }

    /** Opens a reader, which also keeps the stream in memory. A stream of {@code u8} holds bytes, any other JSON. */
    public CompletableFuture<StreamReader> open(StreamId id, boolean bytes) {
        LoadedPartition loaded = partitions.of(id.owner());
        return loaded.partition().submit(() -> openLocked(loaded, id, bytes));
    }

    /** Waits for something on a reader that lasts as long as the wait. Cancelling the future closes it. */
    public <T> CompletableFuture<T> watch(
            StreamId id, boolean bytes, Function<StreamReader, CompletableFuture<T>> wait) {
        LoadedPartition loaded = partitions.of(id.owner());
        CompletableFuture<T> result = new CompletableFuture<>();
        Futures.onOutcome(loaded.partition().peek(() -> openLocked(loaded, id, bytes)), (reader, failure) -> {
            if (reader == null) {
                result.completeExceptionally(failure);
            } else {
                Futures.onOutcome(result, (_, _) -> reader.close());
                Futures.relay(wait.apply(reader), result);
            }
        });
        return result;
    }

    private static StreamReader openLocked(LoadedPartition loaded, StreamId id, boolean bytes) {
        return StreamReader.openLocked(
                loaded.partition(), loaded.streams().get(id), bytes ? MediaTypes.BYTES : MediaTypes.JSON);
    }

    public CompletableFuture<StreamHead> head(StreamId id) {
        LoadedPartition loaded = partitions.of(id.owner());
        return loaded.partition().submit(() -> loaded.streams().get(id).head());
    }

    /**
     * Appends the messages and then the ending, if the stream is open and its tail is at the position. Gives the head
     * that it has afterwards, which tells whether it was. A stream that would pass the node's size limit fails.
     */
    public CompletableFuture<StreamHead> write(
            StreamId id, long position, @Nullable Messages messages, @Nullable Ending ending) {
        return change(id, stream -> {
            if (stream.head().tail() == position) {
                appendLocked(stream, messages == null ? List.of() : List.of(messages), ending);
            }
        });
    }

    /** Appends to an open stream and returns true, or fails it if there is no room. */
    public static boolean appendLocked(Stream stream, List<Messages> items, @Nullable Ending ending) {
        if (!stream.hasRoomFor(items.stream().mapToLong(Messages::sizeBytes).sum())) {
            stream.end(Ending.failed(Ending.RESOURCE_EXHAUSTED, "The stream reached this node's size limit"));
            return false;
        }
        items.forEach(stream::append);
        if (ending != null) {
            stream.end(ending);
        }
        return true;
    }

    /** Gives the heads of some streams of a call. */
    public CompletableFuture<List<StreamHead>> heads(Calls.Accepted call, List<Integer> numbers) {
        LoadedPartition loaded = partitions.of(call.owner());
        return loaded.partition()
                .submit(() -> loaded
                        .streams()
                        .getAll(numbers.stream().map(call::stream).toList())
                        .stream()
                        .map(Stream::head)
                        .toList());
    }

    /** Ends a stream where it is, unless it has ended. */
    public CompletableFuture<StreamHead> end(StreamId id, Ending ending) {
        return change(id, stream -> stream.end(ending));
    }

    private CompletableFuture<StreamHead> change(StreamId id, Consumer<Stream> change) {
        LoadedPartition loaded = partitions.of(id.owner());
        return loaded.partition().submit(() -> {
            loaded.partition().fences().pass(id.owner());
            // Only its own run changes the stream of an operation, so this comes late, perhaps after the agent was
            // deleted.
            if (id.ref().isOfOperation() && loaded.agents().inMemory(id.owner()) == null) {
                throw Elsewhere.moving();
            }
            return changeLocked(loaded, id, change);
        });
    }

    /** Makes a change unless the stream has ended, and tells its agent. Returns the head. */
    public static StreamHead changeLocked(LoadedPartition loaded, StreamId id, Consumer<Stream> change) {
        Stream stream = loaded.streams().get(id);
        if (stream.isOpen()) {
            loaded.partition().requireRoomLocked();
            change.accept(stream);
            loaded.agents().streamChanged(stream);
        }
        return stream.head();
    }
}
