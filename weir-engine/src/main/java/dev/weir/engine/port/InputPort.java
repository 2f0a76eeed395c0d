package dev.weir.engine.port;

import dev.weir.api.AgentStream;
import dev.weir.api.StreamCancelledException;
import dev.weir.api.StreamFailedException;
import dev.weir.api.internal.ByteSource;
import dev.weir.api.internal.Source;
import dev.weir.api.internal.Sources;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.stream.Chunk;
import dev.weir.engine.stream.Slice;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Task;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** An input as the code reads it. */
public final class InputPort extends Port {
    /** The most bytes that one read returns. Like all that decides a read's size, it is a scheduling rule. */
    private static final int READ_BYTES_MAX = 64 * 1024;

    private static final int LOAD_BYTES = 128 * 1024;

    /** Less than this is covered by what a call counts for in the memory budget. */
    private static final int COUNTED_BYTES_MIN = 8 * 1024;

    private long delivered;
    private @Nullable Ending ending;
    private boolean endingRead;
    private boolean closed;
    private @Nullable Task reader;

    /** Items that are at hand. Touched only by the task that has the turn. */
    private @Nullable Slice slice;

    /** The size of the last slice, for as long as the code may be busy with one of its items. */
    private long heldBytes;

    private int lastItemBytes;

    /** What the end of its scope runs. */
    final Runnable closer = this::close;

    InputPort(Ports group, StreamRef ref) {
        super(group, ref);
    }

    @Override
    Entry.@Nullable Event eventFor(StreamHead head) {
        boolean changed = !closed && ending == null && (head.tail() > delivered || head.ending() != null);
        return changed ? new Entry.Arrived(ref, head.tail(), head.ending()) : null;
    }

    @Override
    public Work work() {
        return reader != null && reader.isAtRestPoint() ? Work.NEW_ITEM : Work.UNDER_WAY;
    }

    /** Whether the code has been told of the ending, though it may not have read that far. */
    public boolean hasArrivedWhole() {
        return ending != null;
    }

    void arrive(long tail, @Nullable Ending how) {
        delivered = tail;
        ending = how;
        wakeReader(turns.scheduler()::resume);
    }

    private void wakeReader(Consumer<Task> wake) {
        // A reader that was aborted has moved on, and may have yielded since.
        if (reader != null && !reader.hasYielded()) {
            wake.accept(reader);
        }
        reader = null;
    }

    AgentStream<?> asStream(Binding element) {
        return Sources.stream(element.isByte() ? new Bytes() : items(element));
    }

    /** Returns the items of a stream that is stored as JSON. */
    public Source<Object> items(Binding element) {
        return new Items(element);
    }

    /** Waits for something to read and takes up to {@code countMax} positions. Returns 0 at completion. */
    private int take(int countMax, int cost) {
        if (!ref.isOfOperation()) {
            turns.beforeRead(this);
        }
        try {
            return takeOrFail(countMax, cost);
        } catch (Failed failed) {
            // Making the exception can run the application's code, which must not happen under the lock.
            throw group.failureOf(failed.ending);
        }
    }

    private int takeOrFail(int countMax, int cost) {
        return turns.<Integer>call(task -> {
            task.throwIfAborted();
            if (closed) {
                throw new IllegalStateException("The input was closed, by the code or because its call is over."
                        + " Read it in the method, or in a stream that the method returns.");
            }
            touch();
            task.arriveAt(this);
            turns.history().aboutToRead(ref, position, countMax);
            if (position == delivered) {
                return atTail(task);
            }
            if (task.mustYield() || yieldsToRest(task)) {
                return null;
            }
            task.arriveAt(null);
            int count = (int) Math.min(countMax, delivered - position);
            turns.history().take(new Entry.Moved(ref, count, 0));
            task.spend((long) count * cost);
            position += count;
            return count;
        });
    }

    /** While items keep waiting, a task whose turns all end elsewhere would never be at rest between two of them. */
    private boolean yieldsToRest(Task task) {
        History history = turns.history();
        if (history.isLive()
                ? task.owesRest()
                : history.upcoming() instanceof Entry.Yielded(StreamRef input) && input.equals(ref)) {
            history.take(new Entry.Yielded(ref));
            task.yieldNow();
        }
        return task.hasYielded();
    }

    private @Nullable Integer atTail(Task task) {
        // The variable of the code's loop may still have the last item.
        hold(lastItemBytes < COUNTED_BYTES_MIN || ending != null ? 0 : lastItemBytes);
        if (ending == null) {
            reader = task;
            task.waitFor(group.inputWait());
            return null;
        }
        task.arriveAt(null);
        if (!endingRead) {
            endingRead = true;
            group.done(this);
        }
        return switch (ending.kind()) {
            case COMPLETED -> 0;
            case CANCELLED -> throw new StreamCancelledException("The input was cancelled");
            case FAILED -> throw new Failed(ending);
        };
    }

    private Slice sliceAt(long from) {
        Slice found = slice != null && from < slice.to() ? slice : fetch(from);
        // An agent that waits for more holds on to no items.
        slice = position < found.to() ? found : null;
        return found;
    }

    /** A slice for which there is no room is dropped, and read again after the wait. */
    private Slice fetch(long from) {
        slice = null;
        if (heldBytes > 0) {
            turns.call(_ -> hold(0));
        }
        Slice found = read(from);
        long bytes = found.heldBytes();
        if (bytes >= COUNTED_BYTES_MIN && !turns.call(_ -> turns.memory().hasRoomFor(bytes) && admit(bytes))) {
            // Even a variable that is not used again keeps its object while the thread waits.
            found = null;
            turns.call(_ -> admit(bytes));
            found = read(from);
        }
        return found;
    }

    private boolean admit(long bytes) {
        turns.memory().admit(bytes);
        return hold(bytes);
    }

    private boolean hold(long bytes) {
        turns.memory().add(bytes - heldBytes);
        heldBytes = bytes;
        return true;
    }

    private Slice read(long from) {
        return turns.<Supplier<Slice>>call(_ -> {
                    Stream stream = stream();
                    if (from >= stream.head().tail()) {
                        throw new Fault("its journal names items that stream " + stream.id() + " lacks", null);
                    }
                    Slice recent = stream.inMemory(from, stream.head().tail(), LOAD_BYTES);
                    StreamHead durable = stream.durableHead();
                    return () -> recent != null ? recent : load(stream.id(), durable, from);
                })
                .get();
    }

    private Slice load(StreamId id, StreamHead head, long from) {
        turns.scheduler().leaveCode();
        try {
            return Slice.load(turns.partition().store(), id, head, from, LOAD_BYTES);
        } catch (StoreDamagedException e) {
            // A fork or a dry run starts from a checkpoint that may no longer be the latest.
            boolean erased =
                    turns.partition().lockedGet(() -> from < stream().head().first());
            throw turns.fail(erased ? TrimPoint.erased() : e);
        } catch (StoreException | VirtualMachineError e) {
            throw turns.fail(e);
        } finally {
            turns.scheduler().enterCode();
        }
    }

    /**
     * Runs as a task. It is a step unless the code has read the ending. That an ending has merely arrived must make no
     * difference, since a fork withholds it.
     */
    void close() {
        turns.call(_ -> {
            if (!closed && !endingRead) {
                endLocked(Ending.CANCELLED);
                group.done(this);
            }
            closed = true;
            slice = null;
            hold(0);
            wakeReader(turns.scheduler()::wake);
            return true;
        });
    }

    public PortState.Input state() {
        return new PortState.Input(ref.index(), position, delivered, ending, endingRead, closed);
    }

    /** Puts a port that was rebuilt where it was at a checkpoint. */
    public void restore(PortState.Input state) {
        boolean wasOpen = state().isOpen();
        position = state.position();
        delivered = state.arrived();
        ending = state.ending();
        endingRead = state.endingRead();
        closed = state.closed();
        if (wasOpen && !state.isOpen()) {
            group.done(this);
        }
    }

    /** Forgets a reader that was rebuilt as one which has yielded. */
    public void forgetYieldedReader() {
        reader = reader != null && reader.hasYielded() ? null : reader;
    }

    /** A source that reads a port, and holds nothing but its position. */
    public interface Reader extends Source.Stored {
        InputPort port();
    }

    private static final class Failed extends RuntimeException {
        private final Ending ending;

        Failed(Ending ending) {
            super(null, null, false, false);
            this.ending = ending;
        }
    }

    private final class Items implements Source<Object>, Reader {
        private final Binding element;

        Items(Binding element) {
            this.element = element;
        }

        @Override
        public @Nullable Object next() {
            if (take(1, Task.ITEM_COST) == 0) {
                return null;
            }
            long at = position - 1;
            Chunk chunk = sliceAt(at).chunkAt(at);
            int start = chunk.offsetOf(at);
            int length = chunk.offsetOf(at + 1) - start - 1;
            lastItemBytes = length;
            return turns.values()
                    .received(
                            "an input item",
                            element,
                            chunk.data(),
                            start,
                            length,
                            element.hasStreams() ? new NestedStreams(group) : null,
                            StreamFailedException::new);
        }

        @Override
        public void close() {
            InputPort.this.close();
        }

        @Override
        public InputPort port() {
            return InputPort.this;
        }
    }

    private final class Bytes extends ByteSource implements Reader {
        @Override
        public int read(byte[] buffer, int offset, int length) {
            int count = take(Math.min(length, READ_BYTES_MAX), 1);
            long first = position - count;
            for (long at = first; at < position; ) {
                Slice found = sliceAt(at);
                Chunk chunk = found.chunkAt(at);
                int piece = (int) (Math.min(position, Math.min(chunk.end(), found.to())) - at);
                System.arraycopy(chunk.data(), chunk.offsetOf(at), buffer, offset + (int) (at - first), piece);
                at += piece;
            }
            return count == 0 ? -1 : count;
        }

        @Override
        public void close() {
            InputPort.this.close();
        }

        @Override
        public InputPort port() {
            return InputPort.this;
        }
    }
}
