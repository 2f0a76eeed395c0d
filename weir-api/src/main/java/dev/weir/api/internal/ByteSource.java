package dev.weir.api.internal;

import dev.weir.api.ByteEmitter;
import dev.weir.api.UByte;
import org.jspecify.annotations.Nullable;

/** A source of bytes that are read in bulk. */
public abstract class ByteSource implements Source<UByte> {
    private static final int TRANSFER_BYTES = 16 * 1024;

    private final byte[] one = new byte[1];

    /** Waits for at least one byte; {@code length} is positive. Returns the count read, or -1 at completion. */
    public abstract int read(byte[] buffer, int offset, int length);

    /** Passes on every remaining byte. */
    public void transferTo(ByteEmitter out) {
        byte[] buffer = new byte[TRANSFER_BYTES];
        for (int count = read(buffer, 0, buffer.length); count > 0; count = read(buffer, 0, buffer.length)) {
            out.emit(buffer, 0, count);
        }
    }

    @Override
    public final @Nullable UByte next() {
        return read(one, 0, 1) < 0 ? null : UByte.of(one[0] & 0xff);
    }
}
