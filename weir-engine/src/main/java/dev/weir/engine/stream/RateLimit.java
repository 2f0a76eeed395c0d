package dev.weir.engine.stream;

/** A token bucket that holds one second's worth. Not thread-safe. */
public final class RateLimit {
    private static final long SECOND_MILLIS = 1000;

    /** Thousandths of a token that are missing from a full bucket. */
    private long debt;

    private long updatedMillis;

    public boolean admit(int perSecond, long nowMillis) {
        debt = Math.max(0, debt - Math.clamp(nowMillis - updatedMillis, 0, SECOND_MILLIS) * perSecond);
        updatedMillis = nowMillis;
        if (debt + SECOND_MILLIS > perSecond * SECOND_MILLIS) {
            return false;
        }
        debt += SECOND_MILLIS;
        return true;
    }
}
