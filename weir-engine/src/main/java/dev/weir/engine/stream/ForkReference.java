package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.Collection;

/** Says that a copy's stream has items of the stream with the same number in another agent, until its head is gone. */
public record ForkReference(StreamId stream, Owner holder) {
    /** Stores the shares of a new copy, in the commit that stores its heads. */
    public static void takeLocked(Partition partition, Owner copy, Collection<StreamHead> heads) {
        partition.writeLocked(
                0,
                batch -> heads.forEach(head -> head.inherited()
                        .forEach(segment -> batch.put(new ForkReference(segment.stream(), copy).key(), new byte[0]))));
    }

    public static ForkReference of(byte[] key) {
        In in = new In(key, Table.PREFIX_BYTES);
        return new ForkReference(StreamId.readKey(in), Owner.read(in));
    }

    public byte[] key() {
        Out key = stream.key(Table.FORK_REFERENCES);
        Owner.write(key, holder);
        return key.toArray();
    }

    /** Blocks. */
    public boolean isHeld(Store store) {
        return store.get(new StreamId(holder, stream.ref()).key(Table.HEADS).toArray()) != null;
    }

    /** Blocks. */
    public StreamHead holdersHead(Store store) {
        byte[] stored =
                store.get(new StreamId(holder, stream.ref()).key(Table.HEADS).toArray());
        return stored == null ? StreamHead.EMPTY : StreamHead.CODEC.decode(stored);
    }

    /** Returns the positions of the stream that the holder still needs. Blocks. */
    public ChunkCutter.Span shared(Store store) {
        StreamHead head = holdersHead(store);
        return new ChunkCutter.Span(
                head.first(),
                head.inherited().stream()
                        .filter(segment -> segment.stream().equals(stream))
                        .mapToLong(Segment::upTo)
                        .max()
                        .orElse(0));
    }
}
