package dev.weir.protocol.streams;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The three headers with which an idempotent producer names one request. */
public record ProducerTuple(String id, long epoch, long seq) {
    private static final int ID_CHARS_MAX = 1024;
    private static final long NUMBER_MAX = (1L << 53) - 1;
    private static final Pattern DIGITS = Pattern.compile("[0-9]{1,16}");

    /** Reads the headers' values. Returns null if all three are absent. */
    public static @Nullable ProducerTuple parse(@Nullable String id, @Nullable String epoch, @Nullable String seq) {
        if (id == null && epoch == null && seq == null) {
            return null;
        }
        if (id == null || epoch == null || seq == null) {
            throw ProtocolException.malformed(
                    "Send Producer-Id, Producer-Epoch and Producer-Seq together, or none of them.");
        }
        if (id.isEmpty() || id.length() > ID_CHARS_MAX) {
            throw ProtocolException.malformed("Producer-Id must have 1 to " + ID_CHARS_MAX + " characters.");
        }
        return new ProducerTuple(id, number("Producer-Epoch", epoch), number("Producer-Seq", seq));
    }

    private static long number(String header, String text) {
        long value = DIGITS.matcher(text).matches() ? Long.parseLong(text) : -1;
        if (value < 0 || value > NUMBER_MAX) {
            throw ProtocolException.malformed(header + " must be a whole number from 0 to " + NUMBER_MAX + ".");
        }
        return value;
    }
}
