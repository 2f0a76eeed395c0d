package dev.weir.server.http;

import dev.weir.protocol.streams.MediaTypes;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.regex.Pattern;
import java.util.zip.Deflater;
import java.util.zip.GZIPOutputStream;

/** Compresses one response's body, a part at a time. It holds native memory until it is closed. Not thread-safe. */
final class Gzip implements AutoCloseable {
    /** Less than this leaves in a new connection's first packets, so it would arrive no sooner. */
    private static final int BYTES_MIN = 14_000;

    private static final Pattern ACCEPTED =
            Pattern.compile("(?i)(?:^|,)\\s*gzip\\s*(?:;\\s*q=(?:1|0\\.0*[1-9])[\\d.]*\\s*)?(?:,|$)");

    private final ByteArrayOutputStream compressed = new ByteArrayOutputStream();
    private final Quick out;

    Gzip() {
        try {
            out = new Quick(compressed);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static boolean suits(Exchange exchange, String contentType, int bytes) {
        return bytes >= BYTES_MIN
                && (MediaTypes.isJson(contentType) || MediaTypes.isText(contentType))
                && exchange.header("Accept-Encoding").stream().anyMatch(ACCEPTED.asPredicate());
    }

    /** What does not shrink by a third is sent sooner as it is. */
    static boolean pays(int bytes, int compressedBytes) {
        return 3L * compressedBytes <= 2L * bytes;
    }

    /** Returns what follows in the response for the next part of the content. */
    byte[] next(List<ByteBuffer> content, boolean last) {
        try {
            for (ByteBuffer piece : content) {
                out.write(piece);
            }
            if (last) {
                out.finish();
            } else {
                out.flush();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        byte[] part = compressed.toByteArray();
        compressed.reset();
        return part;
    }

    @Override
    public void close() {
        out.end();
    }

    private static final class Quick extends GZIPOutputStream {
        Quick(ByteArrayOutputStream target) throws IOException {
            super(target, 16 * 1024, true);
            def.setLevel(Deflater.BEST_SPEED);
        }

        @SuppressWarnings("ByteBufferBackingArray") // Each piece wraps an array.
        void write(ByteBuffer piece) throws IOException {
            write(piece.array(), piece.position(), piece.remaining());
        }

        void end() {
            def.end();
        }
    }
}
