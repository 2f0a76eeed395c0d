package dev.weir.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;

/**
 * Serializes changes as a RocksDB write batch, so that a commit crosses into native code once instead of once a change.
 * The layout is that of RocksDB's log records, which every later RocksDB must still read.
 */
final class CommitEncoder {
    private static final byte DELETE = 0x0;
    private static final byte PUT = 0x1;
    private static final byte MERGE = 0x2;
    private static final byte DELETE_RANGE = 0xF;
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
    private static final int COUNTERS = 2;
    private static final byte[] NO_PREFIX = {};
    private static final byte[] USER_PREFIX = {Keys.USER_PREFIX};

    /** Changes as they follow the header of a write batch. */
    record Records(byte[] bytes, int count) {}

    private CommitEncoder() {}

    /** {@code own} are changes of the store's bookkeeping, whose keys are as RocksDB holds them. */
    static Records encode(List<Batch.Change> changes, List<Batch.Change> own) {
        var out = ByteBuffer.allocate(Math.toIntExact(size(changes, USER_PREFIX) + size(own, NO_PREFIX)));
        int count = put(out, changes, USER_PREFIX) + put(out, own, NO_PREFIX);
        return new Records(out.array(), count);
    }

    /** Returns the write batch of one commit, which has all these changes. */
    static byte[] join(List<Records> parts, long commitNumber) {
        long size = HEADER_BYTES + counterSize(Keys.LAST_COMMIT) + counterSize(Keys.COMMIT_COUNT);
        int count = COUNTERS;
        for (Records part : parts) {
            size += part.bytes.length;
            count += part.count;
        }
        var out = ByteBuffer.allocate(Math.toIntExact(size)).order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(0); // RocksDB fills in the sequence number.
        out.putInt(count);
        putCounter(out.put(PUT), Keys.LAST_COMMIT, commitNumber);
        putCounter(out.put(MERGE), Keys.COMMIT_COUNT, 1);
        parts.forEach(part -> out.put(part.bytes));
        return out.array();
    }

    private static int put(ByteBuffer out, List<Batch.Change> changes, byte[] prefix) {
        int count = 0;
        for (var change : changes) {
            int before = out.position();
            switch (change) {
                case Batch.Put put -> putField(putField(out.put(PUT), prefix, put.key()), NO_PREFIX, put.value());
                case Batch.Delete delete -> putField(out.put(DELETE), prefix, delete.key());
                case Batch.DeleteRange range when isEmpty(range) -> {}
                case Batch.DeleteRange range ->
                    putField(putField(out.put(DELETE_RANGE), prefix, range.from()), prefix, range.to());
            }
            count += out.position() > before ? 1 : 0;
        }
        return count;
    }

    /** RocksDB refuses a range that is inverted. */
    private static boolean isEmpty(Batch.DeleteRange range) {
        return Arrays.compareUnsigned(range.from(), range.to()) >= 0;
    }

    private static long size(List<Batch.Change> changes, byte[] prefix) {
        long size = 0;
        for (var change : changes) {
            size += switch (change) {
                case Batch.Put put -> 1 + fieldSize(prefix.length + put.key().length) + fieldSize(put.value().length);
                case Batch.Delete delete -> 1 + fieldSize(prefix.length + delete.key().length);
                case Batch.DeleteRange range when isEmpty(range) -> 0;
                case Batch.DeleteRange range ->
                    1 + fieldSize(prefix.length + range.from().length) + fieldSize(prefix.length + range.to().length);
            };
        }
        return size;
    }

    private static long counterSize(byte[] key) {
        return 1 + fieldSize(key.length) + fieldSize(Long.BYTES);
    }

    private static long fieldSize(int length) {
        int lengthBits = Integer.SIZE - Integer.numberOfLeadingZeros(length | 1);
        return Math.ceilDiv(lengthBits, 7) + (long) length;
    }

    private static void putCounter(ByteBuffer out, byte[] key, long value) {
        putField(out, NO_PREFIX, key);
        putLength(out, Long.BYTES).putLong(value);
    }

    private static ByteBuffer putField(ByteBuffer out, byte[] prefix, byte[] bytes) {
        return putLength(out, prefix.length + bytes.length).put(prefix).put(bytes);
    }

    private static ByteBuffer putLength(ByteBuffer out, int length) {
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        return out.put((byte) rest);
    }
}
