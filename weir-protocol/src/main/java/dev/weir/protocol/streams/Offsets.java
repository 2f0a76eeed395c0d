package dev.weir.protocol.streams;

import java.util.regex.Pattern;

/**
 * The text of a position, which counts the items of a JSON stream and the bytes of any other.
 *
 * <p>The first sixteen digits are always zero. They are there because clients and the conformance suite use that form
 * for the start of a stream.
 */
public final class Offsets {
    private static final String START = "0000000000000000_0000000000000000";
    private static final Pattern FORM = Pattern.compile("[0-9]{16}_[0-9]{16}");
    private static final int POSITION_AT = 17;

    private Offsets() {}

    public static String format(long position) {
        String digits = Long.toString(position);
        return START.substring(0, START.length() - digits.length()) + digits;
    }

    /** Returns the position of an offset or of {@code -1}. An offset that no stream reaches gives the largest long. */
    public static long parse(String offset) {
        if (offset.equals("-1")) {
            return 0;
        }
        if (!FORM.matcher(offset).matches()) {
            throw ProtocolException.malformed(
                    "The offset is malformed. Use -1 for the start, or a Stream-Next-Offset exactly as it was sent.");
        }
        return offset.regionMatches(0, START, 0, POSITION_AT)
                ? Long.parseLong(offset, POSITION_AT, offset.length(), 10)
                : Long.MAX_VALUE;
    }
}
