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
        StreamHead head = head();
        return pageOf(List.of(new Slice(List.of(), head.tail(), head.tail())), head);
    }

    /** Reads about {@code bytesMax} from a position. At the tail the page is empty. */
    public CompletableFuture<Page> read(long from, int bytesMax) {
        CompletableFuture<Page> page = new CompletableFuture<>();
        read(from, bytesMax, false, page);
        return page;
    }

    /** Like {@link #read}, but at the tail it waits until the stream grows or ends. Closing cancels the wait. */
    public CompletableFuture<Page> await(long from, int bytesMax) {
        CompletableFuture<Page> page = new CompletableFuture<>();
        read(from, bytesMax, true, page);
        return page;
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

    private void read(long from, int bytesMax, boolean wait, CompletableFuture<Page> page) {
        try {
            StreamHead head;
            Slice slice;
            synchronized (partition) {
                requireOpen();
                head = stream.durableHead();
                requireReadable(head, from);
                if (wait && from == head.tail() && head.ending() == null) {
                    waiting = () -> read(from, bytesMax, true, page);
                    stream.readers().await(waiting);
                    return;
                }
                slice = from == head.tail()
                        ? new Slice(List.of(), from, from)
                        : stream.inMemory(from, head.tail(), bytesMax);
            }
            if (slice != null) {
                page.complete(pageOf(List.of(slice), head));
            } else {
                partition.runInBackground(() -> readStore(head, from, bytesMax, page));
            }
        } catch (RuntimeException | VirtualMachineError e) {
            page.completeExceptionally(e);
        }
    }

    private void readStore(StreamHead head, long from, int bytesMax, CompletableFuture<Page> page) {
        try {
            // A fork's page goes on across the borders between its ancestors' items and its own.
            List<Slice> slices = new ArrayList<>();
            long next = from;
            for (int bytes = 0;
                    next < head.tail() && bytes < bytesMax;
                    next = slices.getLast().to()) {
                slices.add(Slice.load(partition.store(), stream.id(), head, next, bytesMax - bytes));
                bytes += slices.getLast().sizeBytes();
            }
            page.complete(pageOf(slices, head));
        } catch (RuntimeException | VirtualMachineError e) {
            // The items may have been erased since the head was read.
            page.completeExceptionally(Objects.requireNonNullElse(whyGone(latestHead(), from), e));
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

    private Page pageOf(List<Slice> slices, StreamHead head) {
        long to = slices.getLast().to();
        boolean upToDate = to == head.tail();
        return new Page(
                slices.getFirst().from(),
                to,
                Slice.body(slices, json),
                upToDate,
                upToDate ? head.ending() : null,
                head.runs());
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
