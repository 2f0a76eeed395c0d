package dev.weir.protocol.streams;

import java.util.HexFormat;
import java.util.regex.Pattern;

/**
 * A place in a stream, as clients know it. Its text is the position and then the run, so that it sorts by position.
 *
 * <p>An offset with no run has zeros and then the position. Clients and the conformance suite use that form for the start
 * of a stream. Positions with no run come before all others, so the two forms sort together.
 *
 * @param position a count of items in a JSON stream, of bytes in any other
 * @param run the one of the stream's {@link Runs} that ends at the position or goes past it
 */
public record Offset(long position, long run) {
    private static final int DIGITS = 16;
    private static final String ZEROS = "0".repeat(DIGITS);
    private static final Pattern FORM = Pattern.compile("0{16}_[0-9]{16}|(?!0{16})[0-9]{16}_(?!0{16})[0-9a-f]{16}");

    /** The start, which every stream has. */
    public static final Offset START = new Offset(0, Runs.NO_RUN);

    /** Reads what {@link #text} wrote, or {@code -1}. */
    public static Offset parse(String text) {
        if (text.equals("-1")) {
            return START;
        }
        if (!FORM.matcher(text).matches()) {
            throw ProtocolException.malformed(
                    "The offset is malformed. Use -1 for the start, or a Stream-Next-Offset exactly as it was sent.");
        }
        return text.startsWith(ZEROS)
                ? new Offset(Long.parseLong(text, DIGITS + 1, text.length(), 10), Runs.NO_RUN)
                : new Offset(
                        Long.parseLong(text, 0, DIGITS, 10),
                        HexFormat.fromHexDigitsToLong(text, DIGITS + 1, text.length()));
    }

    public String text() {
        String digits = Long.toString(position);
        String padded = ZEROS.substring(digits.length()) + digits;
        return run == Runs.NO_RUN
                ? ZEROS + "_" + padded
                : padded + "_" + HexFormat.of().toHexDigits(run);
    }
}
