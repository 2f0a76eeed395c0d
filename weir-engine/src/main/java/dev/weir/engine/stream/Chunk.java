package dev.weir.engine.stream;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import java.nio.ByteBuffer;
import java.util.Arrays;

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

    private static final int OVERHEAD_BYTES = 128;
    private static final int PART_BYTES = Integer.BYTES + Long.BYTES;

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

    /** Returns the positions from one up to another as a chunk with arrays of its own. */
    Chunk part(long from, long to) {
        int offset = offsetOf(from);
        int size = offsetOf(to) - offset;
        int first = messageAt(offset);
        int last = messageAt(offset + size - 1);
        int[] own = new int[last - first + 1];
        for (int i = 0; i < own.length; i++) {
            own[i] = Math.min(ends[first + i] - offset, size);
        }
        boolean goesOn = to == end() ? continued : ends[last] > offset + size;
        return new Chunk(from, json, Arrays.copyOfRange(data, offset, offset + size), own, own.length, goesOn);
    }

    private int messageAt(int offset) {
        int found = Arrays.binarySearch(ends, 0, count, offset);
        return found >= 0 ? found + 1 : -found - 1;
    }

    /** About what it takes of the heap. */
    long heapBytes() {
        return OVERHEAD_BYTES + data.length + (long) Integer.BYTES * ends.length;
    }

    byte[] encode() {
        return encode(start, new byte[0]);
    }

    /** Encodes its end as a part of a tail, which is a chunk with more before its size. The SQL view of chunks reads that too. */
    byte[] encodePart(long from, int commits) {
        return encode(
                from,
                ByteBuffer.allocate(PART_BYTES).putInt(commits).putLong(end()).array());
    }

    /** The data comes first so that a decoded chunk can use the stored array as it is. */
    private byte[] encode(long from, byte[] more) {
        int offset = offsetOf(from);
        int size = sizeBytes() - offset;
        int first = messageAt(offset);
        Out index = new Out().flag(json).flag(continued).number(count - first);
        for (int i = first; i < count; i++) {
            index.number(ends[i] - (i == first ? offset : ends[i - 1]));
        }
        return ByteBuffer.allocate(size + index.size() + more.length + Integer.BYTES)
                .put(data, offset, size)
                .put(index.toArray())
                .put(more)
                .putInt(size)
                .array();
    }

    static Tail.Part decodePart(byte[] stored) {
        if (stored.length <= PART_BYTES + Integer.BYTES) {
            throw In.damaged("a part of a stream's tail ends early");
        }
        ByteBuffer more = ByteBuffer.wrap(stored).position(stored.length - Integer.BYTES - PART_BYTES);
        int commits = more.getInt();
        return new Tail.Part(decode(more.getLong(), stored), commits);
    }

    private static int sizeOf(byte[] stored) {
        int size = stored.length < Integer.BYTES ? -1 : ByteBuffer.wrap(stored).getInt(stored.length - Integer.BYTES);
        if (size <= 0 || size > stored.length) {
            throw In.damaged("a chunk has no index");
        }
        return size;
    }

    static Chunk decode(long end, byte[] stored) {
        In index = new In(stored, sizeOf(stored));
        boolean json = index.flag();
        boolean continued = index.flag();
        int[] ends = new int[index.count()];
        long total = 0;
        for (int i = 0; i < ends.length; i++) {
            total += index.number();
            ends[i] = (int) total;
        }
        if (total != sizeOf(stored)) {
            throw In.damaged("a chunk's index does not match its data");
        }
        return new Chunk(end - (json ? ends.length : total), json, stored, ends, ends.length, continued);
    }
}
