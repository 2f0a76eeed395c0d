package dev.weir.api;

import dev.weir.api.internal.ByteSource;
import dev.weir.api.internal.Source;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.util.Objects;
import java.util.function.IntUnaryOperator;

/**
 * A {@code stream<u8>} with bulk access. Every {@code AgentStream<UByte>} that Weir hands to a method is one of these.
 *
 * <p>The stream is bytes, not arrays: where one append, emit or read ended says nothing to the next reader.
 */
public final class ByteStream extends AgentStream<UByte> {
    private final ByteSource source;

    ByteStream(ByteSource source) {
        super(source);
        this.source = source;
    }

    /** Returns a stream of a copy of the bytes. */
    public static ByteStream ofBytes(byte[] bytes) {
        return new ByteStream(ByteOperators.reading(bytes.clone()));
    }

    /** Returns a stream of the bytes that the producer emits. The producer starts when the stream is first read. */
    public static ByteStream produceBytes(Producer<ByteEmitter> producer) {
        return new ByteStream(ByteOperators.producing(producer));
    }

    /** Takes over an input stream, which is closed with this stream. An {@code IOException} fails this stream. */
    public static ByteStream fromInputStream(InputStream input) {
        return new ByteStream(ByteOperators.reading(input));
    }

    /** Takes over a stream of {@code u8} to give bulk access to it. */
    public static ByteStream wrap(AgentStream<UByte> stream) {
        Source<UByte> moved = stream.move();
        return new ByteStream(moved instanceof ByteSource bytes ? bytes : ByteOperators.packing(moved));
    }

    /** Waits for at least one byte and reads as many as are there and fit. Returns the count, or -1 at completion. */
    public int read(byte[] buffer, int offset, int length) {
        Objects.checkFromIndexSize(offset, length, buffer.length);
        beginRead();
        try {
            return length == 0 ? 0 : source.read(buffer, offset, length);
        } finally {
            endRead();
        }
    }

    /** Reads into the whole buffer; see {@link #read(byte[], int, int)}. */
    public int read(byte[] buffer) {
        return read(buffer, 0, buffer.length);
    }

    /** Passes every remaining byte on in bulk, then closes the stream. */
    public void transferTo(ByteEmitter out) {
        try (ByteSource all = moveBytes()) {
            InputLoop.begin(all, out, null);
            drain(() -> all.transferTo(out));
        }
    }

    /** Reads every remaining byte into an array. */
    public byte[] toByteArray() {
        ByteArrayOutputStream all = new ByteArrayOutputStream();
        transferTo(all::write);
        return all.toByteArray();
    }

    /** Returns a stream of the low eight bits of the function's result for each byte, given as 0 to 255. */
    public ByteStream mapBytes(IntUnaryOperator function) {
        return new ByteStream(ByteOperators.mapping(moveBytes(), function));
    }

    @Override
    public ByteStream limit(long count) {
        checkLimit(count);
        return new ByteStream(ByteOperators.limiting(moveBytes(), count));
    }

    /** Hands the remaining bytes to an input stream, for libraries that want one. */
    public InputStream toInputStream() {
        return ByteOperators.asInputStream(moveBytes());
    }

    private ByteSource moveBytes() {
        move();
        return source;
    }
}
