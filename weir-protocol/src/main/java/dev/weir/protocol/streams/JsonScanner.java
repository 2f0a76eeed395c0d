package dev.weir.protocol.streams;

import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.nio.ByteOrder;

/**
 * Follows the strings and nesting of a JSON text, so that one nested too deeply is refused while it is
 * still arriving. It does not check the syntax.
 */
public final class JsonScanner {
    /** A value's 64 levels, and one for the batch or the arguments around it. */
    static final int DEPTH_MAX = 65;

    private static final long ONES = 0x0101010101010101L;
    private static final VarHandle WORDS = MethodHandles.byteArrayViewVarHandle(long[].class, ByteOrder.LITTLE_ENDIAN);

    private int depth;
    private boolean inString;
    private boolean escaped;

    /** Takes the next part of the text. */
    public void feed(byte[] bytes, int from, int to) {
        for (int i = inString ? stringEnd(bytes, from, to) + 1 : from; i < to; i++) {
            byte next = bytes[i];
            if (next == '"') {
                i = stringEnd(bytes, i + 1, to);
            } else if ((next == '[' || next == '{') && ++depth > DEPTH_MAX) {
                throw tooDeep();
            } else if (next == ']' || next == '}') {
                depth = Math.max(0, depth - 1);
            }
        }
    }

    static ProtocolException tooDeep() {
        return ProtocolException.malformed(
                "The JSON is nested more than " + (DEPTH_MAX - 1) + " levels deep. Send a flatter value.");
    }

    /** Returns the index of the closing quote, or {@code to} if the string goes on. */
    private int stringEnd(byte[] bytes, int from, int to) {
        int i = escaped ? from + 1 : from;
        while ((i = endOfPlainText(bytes, i, to)) < to && bytes[i] != '"') {
            i += bytes[i] == '\\' ? 2 : 1;
        }
        inString = i >= to;
        escaped = i > to;
        return Math.min(i, to);
    }

    /**
     * Finds the next quote, backslash or control character, eight bytes at a time. Returns {@code to} if there is none, or
     * {@code from} if that is past it.
     */
    static int endOfPlainText(byte[] bytes, int from, int to) {
        int i = from;
        for (; i + Long.BYTES <= to; i += Long.BYTES) {
            long word = (long) WORDS.get(bytes, i);
            long found = below(1, word ^ ONES * '"') | below(1, word ^ ONES * '\\') | below(' ', word);
            if (found != 0) {
                return i + Long.numberOfTrailingZeros(found) / Byte.SIZE;
            }
        }
        while (i < to && bytes[i] != '"' && bytes[i] != '\\' && Byte.toUnsignedInt(bytes[i]) >= ' ') {
            i++;
        }
        return i;
    }

    /** Sets the high bit of the lowest byte that is less than a bound, and of none before it. */
    private static long below(int bound, long word) {
        return (word - ONES * bound) & ~word & (ONES << 7);
    }

    static boolean isWhiteSpace(byte next) {
        return next == ' ' || next == '\n' || next == '\r' || next == '\t';
    }
}
