package dev.weir.store;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;

/**
 * Serializes a commit as a RocksDB write batch, so that it crosses into native code once instead of once a change.
 * The layout is that of RocksDB's log records, which every later RocksDB must still read.
 */
final class CommitEncoder {
    private static final byte DELETE = 0x0;
    private static final byte PUT = 0x1;
    private static final byte MERGE = 0x2;
    private static final byte DELETE_RANGE = 0xF;
    private static final int HEADER_BYTES = Long.BYTES + Integer.BYTES;
    private static final int BOOKKEEPING_RECORDS = 2;
    private static final long COMMIT_BYTES_MAX = 1L << 30;

    private CommitEncoder() {}

    static byte[] encode(Batch batch, long commitNumber) {
        var changes = effective(batch.changes());
        long size = HEADER_BYTES + counterSize(Keys.LAST_COMMIT) + counterSize(Keys.COMMIT_COUNT);
        for (var change : changes) {
            size += size(change);
        }
        if (size > COMMIT_BYTES_MAX) {
            throw new StoreException("A commit of " + size + " bytes is over the limit of 1 GiB. Split it.");
        }
        var out = ByteBuffer.allocate((int) size).order(ByteOrder.LITTLE_ENDIAN);
        out.putLong(0); // RocksDB fills in the sequence number.
        out.putInt(BOOKKEEPING_RECORDS + changes.size());
        putCounter(out.put(PUT), Keys.LAST_COMMIT, commitNumber);
        putCounter(out.put(MERGE), Keys.COMMIT_COUNT, 1);
        for (var change : changes) {
            switch (change) {
                case Batch.Put put -> {
                    putKey(out.put(PUT), put.key());
                    putLength(out, put.value().length).put(put.value());
                }
                case Batch.Delete delete -> putKey(out.put(DELETE), delete.key());
                case Batch.DeleteRange range -> {
                    putKey(out.put(DELETE_RANGE), range.from());
                    putKey(out, range.to());
                }
            }
        }
        return out.array();
    }

    /** Leaves out changes that a later one overwrites, and empty ranges, which RocksDB refuses when inverted. */
    private static List<Batch.Change> effective(List<Batch.Change> changes) {
        var kept = new ArrayList<Batch.Change>(changes.size());
        var written = HashSet.<ByteBuffer>newHashSet(changes.size());
        for (var change : changes.reversed()) {
            boolean matters = switch (change) {
                case Batch.Put put -> written.add(ByteBuffer.wrap(put.key()));
                case Batch.Delete delete -> written.add(ByteBuffer.wrap(delete.key()));
                case Batch.DeleteRange range -> Arrays.compareUnsigned(range.from(), range.to()) < 0;
            };
            if (matters) {
                kept.add(change);
            }
        }
        return kept.reversed();
    }

    private static long size(Batch.Change change) {
        return switch (change) {
            case Batch.Put put -> 1 + keySize(put.key()) + fieldSize(put.value().length);
            case Batch.Delete delete -> 1 + keySize(delete.key());
            case Batch.DeleteRange range -> 1 + keySize(range.from()) + keySize(range.to());
        };
    }

    private static long counterSize(byte[] key) {
        return 1 + fieldSize(key.length) + fieldSize(Long.BYTES);
    }

    private static long keySize(byte[] key) {
        return fieldSize(1 + key.length);
    }

    private static long fieldSize(int length) {
        int lengthBits = Integer.SIZE - Integer.numberOfLeadingZeros(length | 1);
        return Math.ceilDiv(lengthBits, 7) + (long) length;
    }

    private static void putCounter(ByteBuffer out, byte[] key, long value) {
        putLength(out, key.length).put(key);
        putLength(out, Long.BYTES).putLong(value);
    }

    private static void putKey(ByteBuffer out, byte[] key) {
        putLength(out, 1 + key.length).put(Keys.USER_PREFIX).put(key);
    }

    private static ByteBuffer putLength(ByteBuffer out, int length) {
        int rest = length;
        for (; rest >= 0x80; rest >>>= 7) {
            out.put((byte) (rest | 0x80));
        }
        return out.put((byte) rest);
    }
}
