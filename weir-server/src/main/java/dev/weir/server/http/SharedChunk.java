package dev.weir.server.http;

import static java.nio.charset.StandardCharsets.US_ASCII;

import io.netty.buffer.ByteBuf;
import io.netty.buffer.ByteBufAllocator;
import org.jspecify.annotations.Nullable;

/** Content for several chunked HTTP/1.1 responses, which is framed and copied for the socket once. Confined to an event loop. */
final class SharedChunk implements AutoCloseable {
    static final int BYTES_MAX = 64 * 1024;
    private static final byte[] LINE_END = {'\r', '\n'};

    private final byte[] content;
    private @Nullable ByteBuf framed;

    /** The content is not empty, since that would end the response. */
    SharedChunk(byte[] content) {
        this.content = content;
    }

    byte[] content() {
        return content;
    }

    /** Returns a buffer for one write, which releases it. */
    ByteBuf framed(ByteBufAllocator allocator) {
        if (framed == null) {
            byte[] size = Integer.toHexString(content.length).getBytes(US_ASCII);
            framed = allocator
                    .directBuffer(size.length + content.length + 2 * LINE_END.length)
                    .writeBytes(size)
                    .writeBytes(LINE_END)
                    .writeBytes(content)
                    .writeBytes(LINE_END);
        }
        return framed.retainedDuplicate();
    }

    @Override
    public void close() {
        if (framed != null) {
            framed.release();
            framed = null;
        }
    }
}
