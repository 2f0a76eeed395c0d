package dev.weir.engine.port;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentStream;
import dev.weir.api.Binary;
import dev.weir.api.ByteStream;
import dev.weir.api.StreamFailedException;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.StackHeadroom;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Task;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/** An output, or an invocation's outcome, with the task that writes it. */
public final class OutputPort extends Port {
    private static final int ITEM_BYTES_MAX = 16 << 20;

    /** A larger emit is made in pieces of this size, so that its task can yield. A scheduling rule. */
    private static final int EMIT_BYTES_MAX = 64 * 1024;

    private final EventSource resumption = EventSource.of(this::workOfResumption, this::resumption);
    private @Nullable Task task;
    private boolean cancelled;
    private boolean ended;

    private interface Appender {
        /** Appends what was emitted, less the first {@code kept} positions, which the stream has already. */
        void append(Stream stream, int kept);
    }

    OutputPort(Ports group, StreamRef ref) {
        super(group, ref);
    }

    public static void requireSize(byte @Nullable [] item) {
        if (item != null && item.length > ITEM_BYTES_MAX) {
            throw new IllegalArgumentException("A value is " + item.length + " bytes of JSON, and the limit is "
                    + ITEM_BYTES_MAX + ". Stream it in smaller items.");
        }
    }

    @Override
    Entry.@Nullable Event eventFor(StreamHead head) {
        return head.ending() != null && !ended && !cancelled ? new Entry.Cancelled(ref) : null;
    }

    private Work workOfResumption() {
        return task != null && task.isAtRestPoint() ? Work.NEW_ITEM : Work.UNDER_WAY;
    }

    private Entry.@Nullable Event resumption() {
        return task != null && task.hasYielded() ? new Entry.Resumed(ref) : null;
    }

    public void startTask(Runnable body) {
        task = turns.scheduler().spawn(group.scope, body, () -> turns.sources().add(resumption));
        if (cancelled) {
            cancel();
        }
    }

    public boolean isCancellable() {
        return !cancelled && !ended;
    }

    boolean isCancelled() {
        return cancelled;
    }

    void cancel() {
        cancelled = true;
        if (task != null) {
            turns.sources().remove(resumption);
            turns.scheduler().abort(task, () -> new CancellationException("The stream was cancelled"));
        }
    }

    void resumeTask() {
        turns.sources().remove(resumption);
        turns.scheduler().resumeYielded(requireNonNull(task));
    }

    public boolean taskIsInBoundedWait() {
        return task != null && task.isInBoundedWait();
    }

    public boolean taskHasWaited(Duration limit, long nowMillis) {
        return task != null && task.hasWaited(limit, nowMillis);
    }

    void timeOutTask() {
        turns.scheduler()
                .timeOut(
                        requireNonNull(task),
                        () -> new StreamFailedException("The method waited too long for its input while holding up the"
                                + " agent. To wait for longer, read the input in a stream that the method returns."));
    }

    /** Starts the task that emits all that a stream has. */
    void startProducer(AgentStream<?> source, Binding element) {
        startTask(() -> {
            try {
                turns.beginCode();
                group.producerRuns(this, source);
                pump(source, element);
                end(Ending.COMPLETED);
            } catch (Throwable e) {
                fail(e, Ending.PRODUCER_ERROR);
            }
            group.producerIsDone();
        });
    }

    private void pump(AgentStream<?> source, Binding element) {
        if (cancelled) {
            source.close();
        } else if (source instanceof ByteStream bytes) {
            bytes.transferTo(this::emitBytes);
        } else {
            source.forEach(item -> {
                StackHeadroom.require();
                NestedStreams nested = element.hasStreams() ? new NestedStreams(group) : null;
                byte[] json = PlainJson.encode(element, item, nested);
                // A binary item may be as large as any other value before it is written as Base64.
                if (!(item instanceof Binary binary && binary.size() <= ITEM_BYTES_MAX)) {
                    requireSize(json);
                }
                emit(
                        1,
                        Task.ITEM_COST,
                        json.length + 1,
                        digestOf(json, 0, json.length),
                        nested,
                        (stream, _) -> stream.appendItem(json, 0, json.length));
                if (json.length >= MemoryBudget.LARGE_BYTES) {
                    awaitRoomForNext();
                }
            });
        }
    }

    /** The next item would be in memory before its emit could wait. */
    private void awaitRoomForNext() {
        turns.call(_ -> {
            turns.partition().requireRoomOnNode();
            return true;
        });
    }

    private void emitBytes(byte[] bytes, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, bytes.length);
        for (int done = 0; done < length; done += Math.min(length - done, EMIT_BYTES_MAX)) {
            int from = offset + done;
            int count = Math.min(length - done, EMIT_BYTES_MAX);
            emit(
                    count,
                    count,
                    count,
                    digestOf(bytes, from, count),
                    null,
                    (stream, kept) -> stream.appendBytes(bytes, from + kept, count - kept, false));
        }
    }

    /** Runs as the port's task. */
    private int digestOf(byte[] bytes, int offset, int length) {
        return Digests.of(position, bytes, offset, length);
    }

    private void emit(int count, int cost, int bytes, int digest, @Nullable NestedStreams nested, Appender append) {
        turns.<Boolean>call(caller -> {
            caller.throwIfAborted();
            if (ended) {
                throw new IllegalStateException("The stream has ended, so it takes no more items");
            }
            if (caller.mustYield()) {
                return null;
            }
            emitLocked(count, bytes, digest, nested, append);
            caller.spend(cost);
            return true;
        });
    }

    private void emitLocked(int count, int bytes, int digest, @Nullable NestedStreams nested, Appender append) {
        prepareToWrite();
        if (nested != null && !turns.history().isReplaying() && !(stream().isOpen() && hasRoomFor(bytes))) {
            // Nobody will ever learn of the streams in an item that is not stored.
            nested.cancelStreams();
        }
        boolean isNew = turns.history().take(new Entry.Moved(ref, count, digest));
        turns.gaveOut(digest);
        // The task may be another call's.
        touch();
        if (isNew && stream().isOpen()) {
            Stream stream = stream();
            // A fork can be cut in the middle of the bytes that one call emitted.
            long kept = stream.head().tail() - position;
            if (kept != 0 && (kept < 0 || !stream.head().isAllInherited())) {
                throw new Fault("its journal and stream " + stream.id() + " disagree on what was emitted", null);
            }
            if (!hasRoomFor(bytes)) {
                stream.end(Ending.failed(Ending.RESOURCE_EXHAUSTED, "The stream reached this node's size limit"));
                turns.sources().add(this);
            } else if (kept < count) {
                append.append(stream, (int) kept);
            }
        }
        position += count;
        if (nested != null) {
            nested.startProducers();
        }
    }

    /** An outcome is one value, which has a limit of its own. */
    private boolean hasRoomFor(int bytes) {
        return ref.isOutcome() || stream().hasRoomFor(bytes);
    }

    /** Does all the waiting that a step may need, since a step cannot be taken back. */
    private void prepareToWrite() {
        if (!turns.history().isReplaying()) {
            stream();
            turns.partition().requireRoomLocked();
            turns.loop().holdCommit();
        }
    }

    /** Runs as the body's task. The value and the completion go into the same commit. */
    public void complete(byte @Nullable [] value, NestedStreams nested) {
        int digest = value == null ? 0 : digestOf(value, 0, value.length);
        turns.call(caller -> {
            // A fork's replay can end between the two steps, and this then runs again to load the stream.
            if (value != null && position == 0) {
                emitLocked(
                        1, value.length + 1, digest, nested, (stream, _) -> stream.appendItem(value, 0, value.length));
            }
            return finishLocked(caller, Ending.COMPLETED);
        });
    }

    /** Runs as a task, and ends the stream because its code threw. Returns the ending. */
    public Ending fail(Throwable failure, String code) {
        long call = group.scope.activity().call();
        Ending ending = Failures.endingOf(failure, code, turns, call);
        if (end(ending) && !ending.isRefusal()) {
            Failures.log(turns, call, group.describe(ref), failure);
        }
        return ending;
    }

    /** Runs as a task. Returns true if the stream fails here and now, rather than in a replay. */
    public boolean end(Ending ending) {
        return turns.call(caller -> finishLocked(caller, cancelled ? Ending.CANCELLED : ending));
    }

    private boolean finishLocked(Task caller, Ending ending) {
        caller.finishCode();
        turns.loop().holdCommit();
        boolean isNew = endLocked(ending);
        group.ended(ending, isNew);
        ended = true;
        turns.sources().remove(resumption);
        group.done(this);
        return isNew && ending.isFailure();
    }

    /** Returns null until it is started. */
    public @Nullable Task task() {
        return task;
    }

    public boolean hasEnded() {
        return ended;
    }

    /** For one that has ended, or whose task is at an input or a signal. */
    public PortState.Output state(int carried) {
        if (ended || task == null) {
            return new PortState.Output(ref.index(), position, PortState.Producer.DONE, cancelled, 0, 0);
        }
        PortState.Producer producer = task.isRunning()
                ? PortState.Producer.RUNNING
                : task.hasYielded()
                        ? PortState.Producer.YIELDED
                        : task.place() instanceof InputPort
                                ? PortState.Producer.WAITS_FOR_INPUT
                                : PortState.Producer.WAITS_FOR_TASK;
        return new PortState.Output(ref.index(), position, producer, cancelled, task.spent(), carried);
    }

    /** Has a producer that is being rebuilt close its stream instead of reading it, since it had ended. */
    public void skip() {
        cancelled = true;
    }

    /** Puts a port that was rebuilt where it was at a checkpoint. */
    public void restore(PortState.Output state) {
        position = state.position();
        cancelled = state.cancelled();
        if (state.isOpen()) {
            requireNonNull(task)
                    .restore(
                            state.spent(),
                            state.producer() == PortState.Producer.YIELDED
                                    || state.producer() == PortState.Producer.RUNNING);
        }
    }
}
