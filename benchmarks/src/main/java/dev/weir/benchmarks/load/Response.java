package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;
import org.jspecify.annotations.Nullable;

/** The latest response on a connection, with its whole body. */
public final class Response {
    private ByteBuffer body = ByteBuffer.allocate(256);
    private final ResponseReader reader = new ResponseReader(this::keep);
    private boolean complete;

    /** Reads once. Returns the status if that completed the response, and else {@link ResponseReader#INCOMPLETE}. */
    int read(SocketChannel channel, ByteBuffer scratch) throws IOException {
        if (complete) {
            body.clear();
        }
        int status = reader.read(channel, scratch);
        complete = status != ResponseReader.INCOMPLETE;
        return status;
    }

    private void keep(ByteBuffer part) {
        if (part.remaining() > body.remaining()) {
            body = ByteBuffer.allocate(2 * (body.position() + part.remaining())).put(body.flip());
        }
        body.put(part);
    }

    ByteBuffer body() {
        return body.slice(0, body.position());
    }

    String text() {
        return new String(body.array(), 0, body.position(), ISO_8859_1);
    }

    @Nullable
    String header(String name) {
        return reader.header(name);
    }
}
