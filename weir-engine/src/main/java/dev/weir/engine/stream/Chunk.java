package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import java.nio.ByteBuffer;

/**
 * A run of a stream's messages, in the form in which a read sends them: JSON items each followed by a comma, or bytes.
 * The arrays may be longer than the chunk and still be growing; the part that it covers never changes.
 *
 * @param ends where each of the first {@code count} messages ends in {@code data}
 * @param continued whether the last message, one of bytes, goes on in the next chunk
 */
public record Chunk(long start, boolean json, byte[] data, int[] ends, int count, boolean continued) {
    /** Reads are made of whole chunks, so this is their grain. Only a single JSON item can make a chunk larger. */
    static final int TARGET_BYTES = 64 * 1024;

    public long end() {
        return start + (json ? count : sizeBytes());
    }

    public int sizeBytes() {
        return ends[count - 1];
    }

    /** Returns where a position between {@link #start} and {@link #end} is in {@link #data}. */
    public int offsetOf(long position) {
        int index = (int) (position - start);
        return !json || index == 0 ? index : ends[index - 1];
    }

    /** The data comes first so that a decoded chunk can use the stored array as it is. */
    byte[] encode() {
        Out index = new Out().flag(json).flag(continued).number(count);
        for (int i = 0; i < count; i++) {
            index.number(ends[i] - (i == 0 ? 0 : ends[i - 1]));
        }
        return ByteBuffer.allocate(sizeBytes() + index.size() + Integer.BYTES)
                .put(data, 0, sizeBytes())
                .put(index.toArray())
                .putInt(sizeBytes())
                .array();
    }

    static Chunk decode(long end, byte[] stored) {
        int size = stored.length < Integer.BYTES ? -1 : ByteBuffer.wrap(stored).getInt(stored.length - Integer.BYTES);
        if (size <= 0 || size > stored.length) {
            throw In.damaged("a chunk has no index");
        }
        In index = new In(stored, size);
        boolean json = index.flag();
        boolean continued = index.flag();
        int[] ends = new int[index.count()];
        long total = 0;
        for (int i = 0; i < ends.length; i++) {
            total += index.number();
            ends[i] = (int) total;
        }
        if (total != size) {
            throw In.damaged("a chunk's index does not match its data");
        }
        return new Chunk(end - (json ? ends.length : size), json, stored, ends, ends.length, continued);
    }
}
