package dev.weir.benchmarks.load;

import java.nio.ByteBuffer;
import java.util.function.LongConsumer;

/** Finds one writer's tokens in events, wherever the bytes are cut, and fails on any but the next one. */
final class TokenScanner {
    private final int writer;
    private final LongConsumer onToken;
    private final byte[] expected = new byte[Content.BYTES_MAX];
    private int length;
    private long found;

    /** How much of a token has come, or 0 between two. */
    private int matched;

    /** Only the data of an event is an array. */
    private boolean inArray;

    /** {@code onToken} is told the index of each. */
    TokenScanner(int writer, LongConsumer onToken) {
        this.writer = writer;
        this.onToken = onToken;
    }

    long found() {
        return found;
    }

    void feed(ByteBuffer bytes) {
        while (bytes.hasRemaining()) {
            byte next = bytes.get();
            if (!inArray) {
                inArray = next == '[';
            } else if (matched == 0 && (next == ',' || next == ']')) {
                inArray = next == ',';
            } else {
                match(next);
            }
        }
    }

    private void match(byte next) {
        if (matched == 0) {
            length = Content.TOKENS.write(writer, found, expected);
        }
        if (next != expected[matched++]) {
            throw new BenchmarkException("Answer " + writer + " has the wrong token at index " + found);
        }
        if (matched == length) {
            matched = 0;
            onToken.accept(found++);
        }
    }
}
