package dev.weir.protocol.streams;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Where a fork leaves its source.
 *
 * @param offset a position of the source, or null for its tail
 * @param subOffset how many further items or bytes the fork keeps
 * @param run that of the {@link Offset} which named the position, or null if none did
 */
public record ForkPoint(
        @Nullable Long offset, long subOffset, @Nullable Long run) {
    private static final Pattern COUNT = Pattern.compile("0|[1-9][0-9]{0,15}");

    public ForkPoint(@Nullable Long offset, long subOffset) {
        this(offset, subOffset, null);
    }

    /** Reads {@code Stream-Fork-Offset} and {@code Stream-Fork-Sub-Offset}. */
    public static ForkPoint parse(@Nullable String offset, @Nullable String subOffset) {
        if (subOffset != null && !COUNT.matcher(subOffset).matches()) {
            throw ProtocolException.malformed(
                    "Stream-Fork-Sub-Offset must be a whole number, with no sign or leading zero.");
        }
        long further = subOffset == null ? 0 : Long.parseLong(subOffset);
        if (offset == null) {
            return new ForkPoint(null, further);
        }
        Offset parsed = Offset.parse(offset);
        return new ForkPoint(parsed.position(), further, parsed.run());
    }

    /** Returns the same point with its offset settled, for a source whose tail and runs are given. */
    public ForkPoint within(long tail, Runs runs) {
        long anchor = offset == null ? tail : offset;
        if (anchor > tail || subOffset > tail - anchor) {
            throw ProtocolException.malformed(
                    "The fork's cut is past the end of its source. Use an offset that the source has sent.");
        }
        if (!fits(runs)) {
            throw ProtocolException.malformed("Stream-Fork-Offset is of another stream, or of items that a restore has"
                    + " lost. Read the source again, and use an offset that it sends.");
        }
        return new ForkPoint(anchor, subOffset, runs.offsetAt(anchor).run());
    }

    /** Whether the point can be of a stream with these runs. */
    public boolean fits(Runs runs) {
        return run == null || run == runs.offsetAt(anchor()).run();
    }

    /** Returns the offset of a settled point. */
    public Offset anchorOffset() {
        return new Offset(anchor(), requireNonNull(run));
    }

    /** Returns the position of that offset. */
    public long anchor() {
        return requireNonNull(offset);
    }

    /** Returns how many positions the fork keeps, for a settled point. */
    public long cut() {
        return anchor() + subOffset;
    }
}
