package dev.weir.engine.stream;

import dev.weir.engine.core.DirtyState;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Table;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Messages;
import dev.weir.protocol.streams.ProducerTuple;
import dev.weir.store.Batch;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * A stream that is in memory. Guarded by its partition's lock.
 *
 * <p>It has two heads. Writers and the stream's own agent see {@link #head}, which runs ahead of the disk; readers see
 * {@link #durableHead}. Everything between the two is in memory, in its {@link ChunkBuffer}.
 */
public final class Stream extends DirtyState {
    /** A head that has only grown is not stored each time, since loading can count this much in from the chunks. */
    private static final int HEAD_LAG_BYTES_MAX = Chunk.TARGET_BYTES;

    private static final int HEAD_LAG_CHUNKS_MAX = 32;

    private final Streams streams;
    private final StreamId id;
    private StreamHead head;
    private StreamHead sealedHead;
    private StreamHead durableHead;

    private final ChunkBuffer buffer;
    private long headLagBytes;
    private long unsealedBytes;
    private long sealedBytes;
    private boolean json;

    /** Whether the next commit leaves every item in a chunk and nowhere else, since some are about to be removed. */
    private boolean trimmed;

    /** Grows with each merge of stored chunks, which outdates those that other readers have loaded. */
    private int merges;

    /** Most streams are read once, and keeping their chunks would only give the garbage collector work. */
    private boolean wasLoaded;

    private int pins;
    private boolean vanished;
    private boolean inOwnRun;
    private @Nullable Runnable agentListener;
    private @Nullable Readers readers;
    private @Nullable RateLimit appendRate;

    /** When it was last looked up, for {@link Streams} to find the unused. */
    long usedMillis;

    Stream(Streams streams, StreamId id, StreamHead head, ChunkBuffer buffer) {
        this.streams = streams;
        this.id = id;
        this.buffer = buffer;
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
        if (!messages.json()) {
            for (int i = 0; i < messages.count(); i++) {
                appendBytes(messages.data(), messages.start(i), messages.length(i), true);
            }
        } else if (messages.count() > 0) {
            for (int i = 0; i < messages.count(); i++) {
                buffer.builderFor(
                                head.tail() + i, true, messages.length(i) + 1, messages.sizeBytes() - messages.start(i))
                        .addItem(messages.data(), messages.start(i), messages.length(i));
            }
            json = true;
            grow(messages.count(), messages.sizeBytes(), messages.count());
        }
    }

    /** Appends one line of JSON. */
    public void appendItem(byte[] json, int offset, int length) {
        buffer.builderFor(head.tail(), true, length + 1, length + 1).addItem(json, offset, length);
        this.json = true;
        grow(1, length + 1, 1);
    }

    /** With {@code finished}, the bytes end a message. */
    public void appendBytes(byte[] bytes, int offset, int length, boolean finished) {
        for (int done = 0; done < length; ) {
            ChunkBuilder builder = buffer.builderFor(head.tail(), false, 1, length - done);
            int count = Math.min(length - done, builder.roomBytes());
            builder.addBytes(bytes, offset + done, count, finished && done + count == length);
            grow(count, count, 1);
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
        buffer.release();
        delete();
    }

    /** Removes a stream that was just deleted from the store, with its items and producers. */
    public void erase() {
        vanished = true;
        buffer.release();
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
            trimmed = true;
            change(head.trimmedTo(Math.min(position, head.tail())));
        }
        return before - head.sizeBytes();
    }

    void setWriterSeq(String seq) {
        change(head.withWriterSeq(seq));
    }

    private void grow(int positions, int bytes, int messages) {
        streams.partition().changedLocked(this, bytes + (long) Integer.BYTES * messages);
        if (!inOwnRun) {
            enterRun();
        }
        head = head.grown(positions, bytes);
        unsealedBytes += bytes;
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
        return buffer.slice(from, limit, bytesMax);
    }

    /** Returns the position from which on memory has all items. In a partition that can write, all before it are in chunks. */
    long storedChunksEnd() {
        return buffer.start() >= 0 ? buffer.start() : head.tail();
    }

    /** Returns what {@link #loaded} needs to tell whether chunks that are loaded from now on are still as they are stored. */
    int mergeStamp() {
        return isDurable() || merges == 0 ? merges : -1;
    }

    /** Takes consecutive chunks of its own that a reader has loaded, and the merges that they allow. */
    void loaded(List<Chunk> chunks, List<ChunkMerge> possible, int mergeStamp) {
        if (head.deleted()) {
            return;
        }
        List<ChunkMerge> safe = possible.stream()
                .filter(merge -> merge.merged().start() >= head.first())
                .toList();
        if (!safe.isEmpty() && mergeStamp == merges && streams.partition().isWritable()) {
            merges++;
            streams.partition().changedLocked(this, 0);
            for (ChunkMerge merge : safe) {
                streams.partition().writeLocked(merge.merged().sizeBytes(), batch -> merge.write(batch, id));
            }
        } else if (wasLoaded && chunks.getFirst().start() >= head.first()) {
            buffer.remember(chunks, head.tail());
        }
        wasLoaded = true;
    }

    @Override
    protected void seal(Batch batch) {
        for (Chunk chunk : buffer.seal(batch, unsealedBytes, trimmed || !isOpen())) {
            headLagBytes += Math.max(chunk.sizeBytes(), HEAD_LAG_BYTES_MAX / HEAD_LAG_CHUNKS_MAX);
        }
        if (headLagBytes >= HEAD_LAG_BYTES_MAX && !vanished) {
            batch.put(id.key(Table.HEADS).toArray(), StreamHead.CODEC.encode(head));
            headLagBytes = 0;
        }
        sealedHead = head;
        sealedBytes = unsealedBytes;
        unsealedBytes = 0;
        trimmed = false;
    }

    @Override
    protected void committed(List<Runnable> callbacks) {
        if (sealedBytes > 0) {
            streams.meter().appended(json ? sealedHead.tail() - durableHead.tail() : 1, sealedBytes);
        }
        boolean lostItems = sealedHead.deleted() || sealedHead.first() > durableHead.first();
        durableHead = sealedHead;
        // Whoever has made a call may ask for its outcome only now.
        boolean isOutcome = id.ref().isOutcome() && id.ref().invocation() != 0;
        buffer.committed((readers != null || isOutcome) && !lostItems);
        wakeReaders(callbacks);
    }

    void wakeReaders(List<Runnable> callbacks) {
        if (readers != null) {
            readers.wakeAll(callbacks);
        }
    }

    ChunkBuffer buffer() {
        return buffer;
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
