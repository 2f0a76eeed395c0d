package dev.weir.client.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.protocol.session.Frame;
import dev.weir.protocol.session.SessionLimits;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.nio.ByteBuffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Joins a server's WebSocket frames into messages. A read that times out loses nothing. Not thread-safe. */
final class FrameReader {
    private static final int BUFFER_BYTES = 64 * 1024;
    private static final int CONNECTION_LOST = 1006;
    private static final int NO_CODE = 1005;

    private final InputStream in;
    private final Consumer<byte[]> onPing;
    private ByteBuffer buffer = ByteBuffer.allocate(BUFFER_BYTES).flip();

    /** The fragments of a message that is not yet whole. */
    private @Nullable ByteArrayOutputStream parts;

    private boolean text;

    FrameReader(InputStream in, Consumer<byte[]> onPing) {
        this.in = in;
        this.onPing = onPing;
    }

    /** Reads from the network, once. */
    void fill() throws IOException {
        if (buffer.position() > 0) {
            buffer.compact().flip();
        }
        int count = in.read(buffer.array(), buffer.limit(), buffer.capacity() - buffer.limit());
        if (count < 0) {
            throw new SocketClosedException(CONNECTION_LOST);
        }
        buffer.limit(buffer.limit() + count);
    }

    /** Returns the next message among the bytes that were read, or null if more are needed. */
    @Nullable
    Frame poll() throws IOException {
        while (buffer.remaining() >= 2) {
            int first = buffer.get(buffer.position()) & 0xff;
            int second = buffer.get(buffer.position() + 1);
            if ((first & 0x70) != 0 || second < 0) {
                throw malformed();
            }
            int headBytes = second < 126 ? 2 : second == 126 ? 4 : 10;
            if (buffer.remaining() < headBytes) {
                return null;
            }
            long length = second < 126
                    ? second
                    : second == 126 ? buffer.getChar(buffer.position() + 2) : buffer.getLong(buffer.position() + 2);
            if (length < 0 || length > SessionLimits.MESSAGE_BYTES_MAX - (parts == null ? 0 : parts.size())) {
                throw new ProtocolException("The server sent a message of more than 32 MiB");
            }
            if (buffer.remaining() < headBytes + length) {
                if (buffer.capacity() < headBytes + length) {
                    resize(headBytes + (int) length);
                }
                return null;
            }
            byte[] payload = new byte[(int) length];
            buffer.position(buffer.position() + headBytes).get(payload);
            // Only a frame's exact size was allocated, so such a buffer is empty now.
            if (buffer.capacity() > BUFFER_BYTES) {
                resize(BUFFER_BYTES);
            }
            Frame message = take(first & 0x0f, first >= 0x80, payload);
            if (message != null) {
                return message;
            }
        }
        return null;
    }

    private void resize(int capacity) {
        buffer = ByteBuffer.allocate(capacity).put(buffer).flip();
    }

    private @Nullable Frame take(int opcode, boolean last, byte[] payload) throws IOException {
        if (opcode == FrameWriter.CLOSE) {
            throw payload.length < 2
                    ? new SocketClosedException(NO_CODE)
                    : new SocketClosedException(
                            ByteBuffer.wrap(payload).getChar(), new String(payload, 2, payload.length - 2, UTF_8));
        }
        if (opcode == FrameWriter.PING || opcode == FrameWriter.PONG) {
            if (opcode == FrameWriter.PING) {
                onPing.accept(payload);
            }
            return null;
        }
        if (opcode > FrameWriter.BINARY || (opcode == 0) != (parts != null)) {
            throw malformed();
        }
        if (parts == null) {
            text = opcode == FrameWriter.TEXT;
            if (last) {
                return new Frame(text, payload);
            }
            parts = new ByteArrayOutputStream();
        }
        parts.writeBytes(payload);
        if (!last) {
            return null;
        }
        Frame whole = new Frame(text, parts.toByteArray());
        parts = null;
        return whole;
    }

    private static ProtocolException malformed() {
        return new ProtocolException("The server sent a frame that breaks RFC 6455");
    }
}
