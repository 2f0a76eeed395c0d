package dev.weir.store;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** What RocksDB holds in place of a value that is in a payload file. */
record PayloadRef(int file, int offset, int length, int checksum) {
    /** Random, so no value of format 1 starts with it. A later one that would pass for a reference goes to a file itself. */
    private static final byte[] MARK = HexFormat.of().parseHex("9c5be1047ad3f268b1e84d0f36a7c925");

    private static final int BYTES = MARK.length + 4 * Integer.BYTES;

    /** Returns null for an ordinary value. */
    static @Nullable PayloadRef of(byte @Nullable [] stored) {
        if (stored == null || stored.length != BYTES || Arrays.mismatch(stored, MARK) != MARK.length) {
            return null;
        }
        ByteBuffer in = ByteBuffer.wrap(stored).position(MARK.length);
        return new PayloadRef(in.getInt(), in.getInt(), in.getInt(), in.getInt());
    }

    byte[] encode() {
        return ByteBuffer.allocate(BYTES)
                .put(MARK)
                .putInt(file)
                .putInt(offset)
                .putInt(length)
                .putInt(checksum)
                .array();
    }
}
