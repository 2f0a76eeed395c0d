package dev.weir.protocol.streams;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a fork leaves its source.
 *
 * @param offset a position of the source, or null for its tail
 * @param subOffset how many further items or bytes the fork keeps
 */
public record ForkPoint(@Nullable Long offset, long subOffset) {
    private static final Pattern COUNT = Pattern.compile("0|[1-9][0-9]{0,15}");

    /** Reads {@code Stream-Fork-Offset} and {@code Stream-Fork-Sub-Offset}. */
    public static ForkPoint parse(@Nullable String offset, @Nullable String subOffset) {
        if (subOffset != null && !COUNT.matcher(subOffset).matches()) {
            throw ProtocolException.malformed(
                    "Stream-Fork-Sub-Offset must be a whole number, with no sign or leading zero.");
        }
        return new ForkPoint(
                offset == null ? null : Offsets.parse(offset), subOffset == null ? 0 : Long.parseLong(subOffset));
    }

    /** Returns the same point with its offset settled, for a source whose tail is given. */
    public ForkPoint within(long tail) {
        long anchor = offset == null ? tail : offset;
        if (anchor > tail || subOffset > tail - anchor) {
            throw ProtocolException.malformed(
                    "The fork's cut is past the end of its source. Use an offset that the source has sent.");
        }
        return new ForkPoint(anchor, subOffset);
    }

    /** Returns the offset of a settled point. */
    public long anchor() {
        return requireNonNull(offset);
    }

    /** Returns how many positions the fork keeps, for a settled point. */
    public long cut() {
        return anchor() + subOffset;
    }
}
