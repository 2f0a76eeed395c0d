package dev.weir.engine.stream;

import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Offset;
import dev.weir.protocol.streams.Page;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * One reader's hold on a stream. It shows only what is durable, and keeps no items itself, so a slow reader costs
 * nothing and holds nobody back. Thread-safe; it serves one read at a time and has to be closed.
 */
public final class StreamReader implements AutoCloseable {
    private final Partition partition;
    private final Stream stream;
    private final String contentType;
    private final boolean json;
    private final boolean live;
    private final StreamHead opened;

    // Guarded by the partition.
    private @Nullable Runnable waiting;
    private boolean closed;

    private StreamReader(Partition partition, Stream stream, String contentType, boolean live) {
        this.partition = partition;
        this.stream = stream;
        this.contentType = contentType;
        this.json = MediaTypes.isJson(contentType);
        this.live = live;
        this.opened = stream.head();
        stream.pin();
    }

    /** Opens a reader that no limit applies to. */
    public static StreamReader openLocked(Partition partition, Stream stream, String contentType) {
        stream.readers();
        return new StreamReader(partition, stream, contentType, false);
    }

    /** Opens a reader that counts as live, or refuses if the stream has that many. */
    public static StreamReader openLiveLocked(Partition partition, Stream stream, String contentType, int readersMax) {
        stream.readers().admitLive(readersMax);
        return new StreamReader(partition, stream, contentType, true);
    }

    /** Opens another reader of the same stream, which no limit applies to. */
    public StreamReader another() {
        synchronized (partition) {
            requireOpen();
            return openLocked(partition, stream, contentType);
        }
    }

    public StreamId id() {
        return stream.id();
    }

    public String contentType() {
        return contentType;
    }

    /** Returns a text that no other stream shares, not even a later one at the same URL. */
    public String identity() {
        return stream.id().toString();
    }

    /** Returns the tail at the moment of opening, which is durable by the time that anyone has the reader. */
    public long openedAt() {
        return opened.tail();
    }

    /** Returns the position of an offset that was sent before this reader was opened, or refuses if not by this stream. */
    public long positionOf(Offset offset) {
        if (!opened.has(offset)) {
            throw new Refusal(
                    Refusal.Reason.GONE,
                    "The offset is not of this stream. It may be of an earlier one at this URL, or of items that a restore"
                            + " has lost. Read again from offset -1.");
        }
        return offset.position();
    }

    public StreamHead head() {
        synchronized (partition) {
            return stream.durableHead();
        }
    }

    /** Returns the empty page at the tail. */
    public Page atTail() {
        return emptyAt(head()).toPage();
    }

    private Excerpt emptyAt(StreamHead head) {
        return new Excerpt(List.of(new Slice(List.of(), head.tail(), head.tail())), head, json);
    }

    /** Reads about {@code bytesMax} from a position. At the tail the page is empty. */
    public CompletableFuture<Page> read(long from, int bytesMax) {
        return new Read<>(from, Long.MAX_VALUE, bytesMax, false, Excerpt::toPage).start();
    }

    /** Like {@link #read}, but at the tail it waits until the stream grows or ends. Closing cancels the wait. */
    public CompletableFuture<Page> await(long from, int bytesMax) {
        return new Read<>(from, Long.MAX_VALUE, bytesMax, true, Excerpt::toPage).start();
    }

    /** Like {@link #read}, but it stops at a position at the latest, and copies nothing. */
    public CompletableFuture<Excerpt> excerpt(long from, long to, int bytesMax) {
        return new Read<>(from, to, bytesMax, false, Function.identity()).start();
    }

    /** Waits, without reading, until the stream is longer than a position or has ended. Closing cancels the wait. */
    public CompletableFuture<StreamHead> awaitBeyond(long position) {
        CompletableFuture<StreamHead> head = new CompletableFuture<>();
        watch(position, head);
        return head;
    }

    /** Like {@link #awaitBeyond}, for the ending alone. */
    public CompletableFuture<StreamHead> awaitEnding() {
        return awaitBeyond(Long.MAX_VALUE);
    }

    private void watch(long position, CompletableFuture<StreamHead> outcome) {
        try {
            StreamHead head;
            synchronized (partition) {
                requireOpen();
                head = stream.durableHead();
                if (head.ending() == null && head.tail() <= position) {
                    waiting = () -> watch(position, outcome);
                    stream.readers().await(waiting);
                    return;
                }
            }
            outcome.complete(head);
        } catch (RuntimeException e) {
            outcome.completeExceptionally(e);
        }
    }

    private void requireOpen() {
        partition.requireOpen();
        if (closed) {
            throw new CancellationException("The reader was closed");
        }
    }

    private final class Read<T> implements Runnable {
        private final long from;
        private final long limit;
        private final int bytesMax;
        private final boolean waits;
        private final Function<Excerpt, T> form;
        private final CompletableFuture<T> outcome = new CompletableFuture<>();

        Read(long from, long limit, int bytesMax, boolean waits, Function<Excerpt, T> form) {
            this.from = from;
            this.limit = limit;
            this.bytesMax = bytesMax;
            this.waits = waits;
            this.form = form;
        }

        CompletableFuture<T> start() {
            run();
            return outcome;
        }

        @Override
        public void run() {
            try {
                Excerpt found = findInMemory();
                if (found != null) {
                    outcome.complete(form.apply(found));
                }
            } catch (RuntimeException | VirtualMachineError e) {
                outcome.completeExceptionally(e);
            }
        }

        /** Returns null if the read goes on later. */
        private @Nullable Excerpt findInMemory() {
            Runnable fromStore;
            synchronized (partition) {
                requireOpen();
                StreamHead head = stream.durableHead();
                requireReadable(head, from);
                if (from == head.tail() && waits && head.ending() == null) {
                    waiting = this;
                    stream.readers().await(this);
                    return null;
                }
                if (from == head.tail()) {
                    return emptyAt(head);
                }
                long to = Math.min(limit, head.tail());
                Slice slice = stream.inMemory(from, to, bytesMax);
                if (slice != null) {
                    return new Excerpt(List.of(slice), head, json);
                }
                long chunksEnd = stream.storedChunksEnd();
                Slice rest = chunksEnd < to ? stream.inMemory(chunksEnd, to, bytesMax) : null;
                int mergeStamp = stream.mergeStamp();
                fromStore = () -> readStore(head, chunksEnd, rest, mergeStamp);
            }
            partition.runInBackground(fromStore);
            return null;
        }

        private void readStore(StreamHead head, long chunksEnd, @Nullable Slice rest, int mergeStamp) {
            try {
                // A fork's page goes on across the borders between its ancestors' items and its own.
                List<Slice> slices = new ArrayList<>(2);
                long to = Math.min(limit, head.tail());
                long next = from;
                for (int bytes = 0;
                        next < to && bytes < bytesMax;
                        next = slices.getLast().to()) {
                    if (rest != null && rest.from() == next) {
                        slices.add(rest);
                    } else {
                        Slice loaded =
                                Slice.load(partition.store(), stream.id(), head, next, chunksEnd, bytesMax - bytes);
                        if (head.segmentAt(stream.id(), next).stream().equals(stream.id())) {
                            offer(loaded.chunks(), chunksEnd, mergeStamp);
                        }
                        slices.add(loaded.upTo(to));
                    }
                    bytes += slices.getLast().sizeBytes();
                }
                outcome.complete(form.apply(new Excerpt(slices, head, json)));
            } catch (RuntimeException | VirtualMachineError e) {
                // The items may have been erased since the head was read.
                outcome.completeExceptionally(Objects.requireNonNullElse(whyGone(latestHead(), from), e));
            }
        }

        private void offer(List<Chunk> chunks, long chunksEnd, int mergeStamp) {
            if (chunks.getLast().end() <= chunksEnd) {
                List<ChunkMerge> merges = ChunkMerge.among(chunks);
                partition.locked(() -> {
                    // Without its reader, the stream may have left memory and been loaded anew.
                    if (!closed) {
                        stream.loaded(chunks, merges, mergeStamp);
                    }
                });
            }
        }
    }

    private StreamHead latestHead() {
        synchronized (partition) {
            return stream.head();
        }
    }

    private static @Nullable Refusal whyGone(StreamHead head, long from) {
        if (head.deleted()) {
            return new Refusal(Refusal.Reason.GONE, "The stream was deleted, or is older than this server keeps.");
        }
        return from >= head.first()
                ? null
                : new Refusal(
                        Refusal.Reason.GONE,
                        "The items at this offset were erased, or are older than this server keeps. Read from offset "
                                + head.runs().offsetAt(head.first()).text() + " or later.");
    }

    private static void requireReadable(StreamHead head, long from) {
        Refusal gone = whyGone(head, from);
        if (gone != null) {
            throw gone;
        }
        if (from > head.tail()) {
            throw new Refusal(
                    Refusal.Reason.INVALID,
                    "The offset is past the end of the stream. Use -1, now, or an offset that this stream sent.");
        }
    }

    @Override
    public void close() {
        Runnable wake;
        synchronized (partition) {
            if (closed) {
                return;
            }
            closed = true;
            stream.unpin();
            if (live) {
                stream.readers().releaseLive();
            }
            wake = waiting != null && stream.readers().stopWaiting(waiting) ? waiting : null;
        }
        if (wake != null) {
            wake.run();
        }
    }
}
