package dev.weir.engine.stream;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Meter;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Pacer;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Records;
import dev.weir.engine.core.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** The streams of one partition that are in memory. Guarded by the partition's lock. */
public final class Streams {
    private static final int RESIDENT_MAX = 128;
    private static final long UNUSED_MILLIS_MAX = 30_000;

    private final Partition partition;
    private final Limits limits;
    private final Meter meter;
    private final MemoryBudget memory;
    private final Pacer effectDeliveries;
    private final Map<StreamId, Stream> inMemory = new LinkedHashMap<>(16, 0.75f, true);
    private final RunIds runIds;
    private final long openedMillis;
    private final ChunkMemory chunkMemory;

    public Streams(Partition partition, Limits limits, MemoryBudget memory, Pacer effectDeliveries, Meter meter) {
        this.effectDeliveries = effectDeliveries;
        this.memory = memory;
        this.meter = meter;
        this.partition = partition;
        this.limits = limits;
        this.chunkMemory = new ChunkMemory(limits.chunkBytesMax() / Partition.COUNT);
        this.runIds = new RunIds(partition.platform());
        this.openedMillis = partition.platform().nowMillis();
    }

    public Partition partition() {
        return partition;
    }

    public Limits limits() {
        return limits;
    }

    public MemoryBudget memory() {
        return memory;
    }

    public Pacer effectDeliveries() {
        return effectDeliveries;
    }

    /** Returns a stream, which is empty if nothing was ever stored in it. Throws {@link NotReady} until it is loaded. */
    public Stream get(StreamId id) {
        partition.fences().pass(id.owner());
        Stream stream = inMemory.get(id);
        if (stream == null) {
            return load(id);
        }
        stream.usedMillis = partition.platform().nowMillis();
        return stream;
    }

    private Stream load(StreamId id) {
        // A plain stream has no call, and no horizon.
        boolean removed = id.ref().invocation() != 0
                && TrimPoint.of(partition, id.owner()).covers(id.ref());
        StoredStream stored =
                partition.records().take(id.key(Table.HEADS).toKey(), store -> StoredStream.load(store, id));
        StreamHead head = removed ? stored.head().asDeleted() : stored.head();
        // A partition that cannot write has no use for a tail in memory, and could not shrink it.
        Stream stream = admit(id, head, partition.isWritable() ? stored : StoredStream.of(head));
        if (!removed && stream.buffer().isTailTooLarge()) {
            partition.changedLocked(stream, 0);
        }
        return stream;
    }

    /** Has those of an owner's streams in memory that a new horizon covers turn their readers away. */
    public void retire(Owner owner, TrimPoint trimPoint) {
        inMemory.values().stream()
                .filter(stream -> stream.id().owner().equals(owner)
                        && trimPoint.covers(stream.id().ref())
                        && !stream.head().deleted())
                .forEach(Stream::delete);
    }

    /** The same for all of an owner's streams, which then leave memory. */
    public void forget(Owner owner) {
        inMemory.values().stream()
                .filter(stream -> stream.id().owner().equals(owner))
                .toList()
                .forEach(stream -> {
                    stream.vanish();
                    inMemory.remove(stream.id());
                });
    }

    /** Like {@link #get} for each, but loads them side by side, so that the first is still there when the last is. */
    public List<Stream> getAll(Collection<StreamId> ids) {
        List<Stream> found = new ArrayList<>();
        NotReady wait = null;
        for (StreamId id : ids) {
            try {
                found.add(get(id));
            } catch (NotReady e) {
                wait = e;
            }
        }
        if (wait != null) {
            throw wait;
        }
        return found;
    }

    /** Returns a stream whose id has never been used, without asking the store. */
    public Stream create(StreamId id) {
        return admit(id, StreamHead.EMPTY, StoredStream.of(StreamHead.EMPTY));
    }

    /** Creates a stream that starts with more than nothing. */
    public Stream create(StreamId id, StreamHead head) {
        Stream stream = admit(id, head, StoredStream.of(head));
        stream.storeHead();
        return stream;
    }

    private Stream admit(StreamId id, StreamHead head, StoredStream stored) {
        Stream stream = new Stream(this, id, head, new ChunkBuffer(id, chunkMemory, stored));
        stream.usedMillis = partition.platform().nowMillis();
        inMemory.put(id, stream);
        return stream;
    }

    /** Lets go of the streams that nobody has used for a while. */
    public void sweep(long nowMillis) {
        for (Iterator<Stream> oldestFirst = inMemory.values().iterator(); oldestFirst.hasNext(); ) {
            Stream stream = oldestFirst.next();
            long keptMillis = inMemory.size() > RESIDENT_MAX ? Records.GRACE_MILLIS : UNUSED_MILLIS_MAX;
            if (nowMillis - stream.usedMillis < keptMillis) {
                return;
            }
            stream.buffer().trim(0);
            if (stream.canLeaveMemory()) {
                stream.buffer().release();
                oldestFirst.remove();
            }
        }
    }

    /** Wakes every waiting reader, to find the partition closed. */
    public void close(List<Runnable> callbacks) {
        inMemory.values().forEach(stream -> stream.wakeReaders(callbacks));
    }

    /** Returns when the partition was loaded. Whoever read its streams before that has lost the connection. */
    public long openedMillis() {
        return openedMillis;
    }

    RunIds runIds() {
        return runIds;
    }

    Meter meter() {
        return meter;
    }
}
