package dev.weir.engine.stream;

import dev.weir.engine.core.DirtyState;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Table;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.ProducerTuple;
import dev.weir.store.Batch;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream that is in memory. Guarded by its partition's lock.
 *
 * <p>It has two heads. Writers and the stream's own agent see {@link #head}, which runs ahead of the disk; readers see
 * {@link #durableHead}. Everything between the two is in memory, and so are the latest durable chunks while there are
 * readers to want them.
 */
public final class Stream extends DirtyState {
    private static final int RECENT_BYTES_MAX = Chunk.TARGET_BYTES;
    private static final int CHUNK_OVERHEAD_BYTES = 128;

    /** A head that has only grown is not stored each time, since loading can count this much in from the chunks. */
    private static final int HEAD_LAG_BYTES_MAX = Chunk.TARGET_BYTES;

    private static final int HEAD_LAG_CHUNKS_MAX = 32;

    private final Streams streams;
    private final StreamId id;
    private StreamHead head;
    private StreamHead sealedHead;
    private StreamHead durableHead;

    /** Consecutive, and followed by {@link #open}. */
    private final Deque<Chunk> chunks = new ArrayDeque<>(4);

    private @Nullable ChunkBuilder open;
    private long headLagBytes;
    private long recentBytes;
    private int pins;
    private boolean vanished;
    private boolean inOwnRun;
    private @Nullable Runnable agentListener;
    private @Nullable Readers readers;
    private @Nullable RateLimit appendRate;

    /** When it was last looked up, for {@link Streams} to find the unused. */
    long usedMillis;

    Stream(Streams streams, StreamId id, StreamHead head) {
        this.streams = streams;
        this.id = id;
        this.head = head;
        this.sealedHead = head;
        this.durableHead = head;
        // How far the stored head of a loaded stream lags is not known.
        this.headLagBytes = head.tail() > 0 ? HEAD_LAG_BYTES_MAX : 0;
    }

    public StreamId id() {
        return id;
    }

    public StreamHead head() {
        return head;
    }

    public StreamHead durableHead() {
        return durableHead;
    }

    public boolean isOpen() {
        return head.ending() == null;
    }

    public boolean hasRoomFor(long bytes) {
        return head.sizeBytes() + bytes <= streams.limits().streamBytesMax();
    }

    public void append(Messages messages) {
        for (int i = 0; i < messages.count(); i++) {
            if (messages.json()) {
                appendItem(messages.data(), messages.start(i), messages.length(i));
            } else {
                appendBytes(messages.data(), messages.start(i), messages.length(i), true);
            }
        }
    }

    /** Appends one line of JSON. */
    public void appendItem(byte[] json, int offset, int length) {
        builderFor(true, length + 1).addItem(json, offset, length);
        grow(1, length + 1);
    }

    /** With {@code finished}, the bytes end a message. */
    public void appendBytes(byte[] bytes, int offset, int length, boolean finished) {
        for (int done = 0; done < length; ) {
            ChunkBuilder builder = builderFor(false, 1);
            int count = Math.min(length - done, builder.roomBytes());
            builder.addBytes(bytes, offset + done, count, finished && done + count == length);
            grow(count, count);
            done += count;
        }
    }

    /** Ends the stream, unless it has ended: the first ending stands. */
    public void end(Ending ending) {
        end(ending, null);
    }

    void end(Ending ending, @Nullable ProducerTuple closer) {
        if (isOpen()) {
            change(head.ended(ending, closer));
        }
    }

    /** Leaves a tombstone, and cancels the stream if it is open. The items stay until no replay and no fork needs them. */
    public void delete() {
        change(head.asDeleted());
    }

    /** Like {@link #delete}, for one whose records the same commit removes, so that it must not write any. */
    void vanish() {
        vanished = true;
        delete();
    }

    /** Removes a stream that was just deleted from the store, with its items and producers. */
    public void erase() {
        streams.partition().writeLocked(0, batch -> {
            batch.delete(id.key(Table.HEADS).toArray()).frees(head.sizeBytes());
            for (Table table : List.of(Table.CHUNKS, Table.PRODUCERS)) {
                Key prefix = id.key(table).toKey();
                batch.deleteRange(prefix.bytes(), prefix.prefixEnd().bytes());
            }
        });
    }

    /** Turns away the readers of what lies before a position, and returns about how many bytes that is. */
    public long trim(long position) {
        long before = head.sizeBytes();
        if (Math.min(position, head.tail()) > head.first()) {
            change(head.trimmedTo(Math.min(position, head.tail())));
        }
        return before - head.sizeBytes();
    }

    void setWriterSeq(String seq) {
        change(head.withWriterSeq(seq));
    }

    private ChunkBuilder builderFor(boolean json, int bytes) {
        if (open != null && open.roomBytes() < bytes) {
            finishChunk();
        }
        if (open == null) {
            open = new ChunkBuilder(head.tail(), json);
        }
        return open;
    }

    private void finishChunk() {
        if (open != null) {
            chunks.add(open.view());
            open = null;
        }
    }

    private void grow(int positions, int bytes) {
        streams.partition().changedLocked(this, (long) bytes + Integer.BYTES);
        if (!inOwnRun) {
            enterRun();
        }
        head = head.grown(positions, bytes);
    }

    /** A run is stored in the commit of its first item. A fork does not go on with its source's, which the source may. */
    private void enterRun() {
        RunIds ids = streams.runIds();
        if (head.isAllInherited() || !ids.gaveOut(head.tailOffset().run())) {
            change(head.withRun(ids.next()));
        }
        inOwnRun = true;
    }

    private void change(StreamHead next) {
        storeHead();
        head = next;
    }

    /** Has the next commit write the head. */
    void storeHead() {
        streams.partition().changedLocked(this, 0);
        headLagBytes = HEAD_LAG_BYTES_MAX;
    }

    /** Returns what memory holds from a position on, up to {@code limit}, or null if the store has to be read. */
    public @Nullable Slice inMemory(long from, long limit, int bytesMax) {
        Deque<Chunk> found = new ArrayDeque<>();
        if (open != null) {
            found.add(open.view());
        }
        for (Iterator<Chunk> newestFirst = chunks.descendingIterator();
                newestFirst.hasNext() && (found.isEmpty() || found.getFirst().start() > from); ) {
            found.addFirst(newestFirst.next());
        }
        if (found.isEmpty() || found.getFirst().start() > from) {
            return null;
        }
        List<Chunk> taken = new ArrayList<>();
        int bytes = 0;
        for (Chunk chunk : found) {
            if (chunk.start() >= limit || bytes >= bytesMax) {
                break;
            }
            taken.add(chunk);
            bytes += chunk.sizeBytes();
        }
        return new Slice(taken, from, Math.min(limit, taken.getLast().end()));
    }

    @Override
    protected void seal(Batch batch) {
        finishChunk();
        for (Chunk chunk : chunks.reversed()) {
            if (chunk.end() <= sealedHead.tail()) {
                break;
            }
            batch.put(id.key(Table.CHUNKS).fixed(chunk.end()).toArray(), chunk.encode());
            headLagBytes += Math.max(chunk.sizeBytes(), HEAD_LAG_BYTES_MAX / HEAD_LAG_CHUNKS_MAX);
        }
        if (headLagBytes >= HEAD_LAG_BYTES_MAX && !vanished) {
            batch.put(id.key(Table.HEADS).toArray(), StreamHead.CODEC.encode(head));
            headLagBytes = 0;
        }
        sealedHead = head;
    }

    @Override
    protected void committed(List<Runnable> callbacks) {
        for (Chunk chunk : chunks.reversed()) {
            if (chunk.end() <= durableHead.tail()) {
                break;
            }
            if (chunk.end() <= sealedHead.tail()) {
                countRecent(chunk, 1);
                streams.meter().appended(chunk.json() ? chunk.end() - chunk.start() : 1, chunk.sizeBytes());
            }
        }
        durableHead = sealedHead;
        boolean wanted = readers != null && !durableHead.deleted() && streams.hasRoomForRecent();
        trimRecent(wanted ? RECENT_BYTES_MAX : 0);
        wakeReaders(callbacks);
    }

    void wakeReaders(List<Runnable> callbacks) {
        if (readers != null) {
            readers.wakeAll(callbacks);
        }
    }

    void trimRecent(long bytesMax) {
        while (recentBytes > bytesMax) {
            countRecent(chunks.removeFirst(), -1);
        }
    }

    private void countRecent(Chunk chunk, int sign) {
        long bytes = sign * ((long) chunk.data().length + CHUNK_OVERHEAD_BYTES);
        recentBytes += bytes;
        streams.addRecentBytes(bytes);
    }

    /** Keeps the stream in memory until {@link #unpin}. */
    public void pin() {
        pins++;
    }

    public void unpin() {
        pins--;
    }

    boolean canLeaveMemory() {
        return pins == 0 && isDurable();
    }

    /** Sets what {@link #notifyAgent} calls. */
    public void listen(@Nullable Runnable listener) {
        agentListener = listener;
    }

    /** Tells the agent, if it is running, that something other than its own code changed the stream. */
    public void notifyAgent() {
        if (agentListener != null) {
            agentListener.run();
        }
    }

    public boolean hasLiveReaders() {
        return readers != null && readers.hasLive();
    }

    /** See {@link Readers#watch}. */
    public void watchLiveReaders(long intervalMillis, Consumer<Boolean> report) {
        readers().watch(streams.partition(), intervalMillis, report);
    }

    Readers readers() {
        readers = readers == null ? new Readers() : readers;
        return readers;
    }

    RateLimit appendRate() {
        appendRate = appendRate == null ? new RateLimit() : appendRate;
        return appendRate;
    }
}
