package dev.weir.protocol.streams;

import java.util.random.RandomGenerator;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** The cursor of live responses, which changes over time so that a cache cannot answer one poll for ever. */
public final class Cursors {
    private static final long EPOCH_MILLIS = 1_728_432_000_000L;
    private static final long STEP_MILLIS = 20_000;
    private static final int JITTER_STEPS_MAX = 180;
    private static final Pattern FORM = Pattern.compile("[0-9]{1,18}");

    private Cursors() {}

    /** Returns the cursor for a response. An echoed cursor that is not one of ours is ignored. */
    public static long next(long nowMillis, @Nullable String echoed, RandomGenerator random) {
        long current = at(nowMillis);
        long seen = echoed != null && FORM.matcher(echoed).matches() ? Long.parseLong(echoed) : -1;
        return seen < current ? current : seen + 1 + random.nextInt(JITTER_STEPS_MAX);
    }

    /** Returns the cursor of a moment. */
    public static long at(long nowMillis) {
        return Math.max(0, nowMillis - EPOCH_MILLIS) / STEP_MILLIS;
    }
}
