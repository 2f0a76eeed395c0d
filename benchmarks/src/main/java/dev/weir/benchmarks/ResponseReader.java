package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.ReadableByteChannel;
import java.util.Locale;

/** Finds the status and the end of HTTP/1.1 responses on a connection with one request in flight. */
final class ResponseReader {
    static final int INCOMPLETE = -1;

    private static final int RESPONSE_BYTES_MAX = 16 * 1024;
    private static final String CONTENT_LENGTH = "\r\ncontent-length:";

    private final ByteBuffer received = ByteBuffer.allocate(RESPONSE_BYTES_MAX);

    /** Reads what has arrived. Returns the status once the whole response has, and else {@link #INCOMPLETE}. */
    int read(ReadableByteChannel channel) throws IOException {
        if (!received.hasRemaining()) {
            throw new IOException("A response is longer than " + RESPONSE_BYTES_MAX + " bytes");
        }
        if (channel.read(received) < 0) {
            throw new EOFException("The server closed a connection without answering");
        }
        String response = new String(received.array(), 0, received.position(), ISO_8859_1);
        if (!isComplete(response)) {
            return INCOMPLETE;
        }
        received.clear();
        return Integer.parseInt(response, "HTTP/1.1 ".length(), "HTTP/1.1 200".length(), 10);
    }

    private static boolean isComplete(String response) {
        int headEnd = response.indexOf("\r\n\r\n");
        if (headEnd < 0) {
            return false;
        }
        if (response.startsWith("HTTP/1.1 204")) {
            return true;
        }
        int bodyStart = headEnd + 4;
        String head = response.substring(0, bodyStart).toLowerCase(Locale.ROOT);
        int header = head.indexOf(CONTENT_LENGTH);
        if (header < 0) {
            return hasLastChunk(response, bodyStart);
        }
        int value = header + CONTENT_LENGTH.length();
        return response.length()
                >= bodyStart
                        + Integer.parseInt(
                                head.substring(value, head.indexOf('\r', value)).strip());
    }

    private static boolean hasLastChunk(String response, int bodyStart) {
        int chunk = bodyStart;
        for (int sizeEnd = response.indexOf("\r\n", chunk); sizeEnd >= 0; sizeEnd = response.indexOf("\r\n", chunk)) {
            int size = Integer.parseInt(response, chunk, sizeEnd, 16);
            chunk = sizeEnd + 2 + size + 2;
            if (size == 0) {
                return response.length() >= chunk;
            }
        }
        return false;
    }
}
