package dev.weir.engine.stream;

import dev.weir.protocol.streams.Page;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;

/**
 * What one read has found. It shares the chunks' arrays.
 *
 * @param slices consecutive, and at least one
 * @param head the stream's at the moment of the read
 */
public record Excerpt(List<Slice> slices, StreamHead head, boolean json) {
    public long from() {
        return slices.getFirst().from();
    }

    public long to() {
        return slices.getLast().to();
    }

    /** Returns the bytes, or the items with a comma after each. */
    public List<ByteBuffer> pieces() {
        List<ByteBuffer> pieces = new ArrayList<>();
        slices.forEach(slice -> slice.addPieces(pieces));
        return pieces;
    }

    public int sizeBytes() {
        int size = 0;
        for (Slice slice : slices) {
            size += slice.sizeBytes();
        }
        return size;
    }

    public Page toPage() {
        int size = sizeBytes();
        ByteBuffer body = ByteBuffer.allocate(json ? Math.max(2, size + 1) : size);
        if (json) {
            body.put((byte) '[');
        }
        pieces().forEach(body::put);
        if (json) {
            body.put(body.capacity() - 1, (byte) ']');
        }
        return head.pageOf(from(), to(), body.array());
    }
}
