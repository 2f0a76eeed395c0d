package dev.weir.engine.agent;

/**
 * Brings an agent to rest whose tasks always overlap, when it needs new code or a checkpoint. For a moment it gets no new
 * item or call, so that the work under way can end. That delays its callers, so each window that is of no use makes the
 * next one wait twice as long. Guarded by the partition's lock.
 */
final class RestWindow {
    private static final long OPEN_MILLIS = 1000;
    private static final long GAP_MILLIS_MIN = 10_000;
    private static final long GAP_MILLIS_MAX = 600_000;

    private long closesMillis;
    private long gapMillis;

    /** Is asked between two turns at which rest is wanted, and work is under way that will end by itself. */
    boolean isOpen(long nowMillis) {
        if (nowMillis >= closesMillis + gapMillis || closesMillis - nowMillis > OPEN_MILLIS) {
            closesMillis = nowMillis + OPEN_MILLIS;
            gapMillis = Math.clamp(2 * gapMillis, GAP_MILLIS_MIN, GAP_MILLIS_MAX);
        }
        return nowMillis < closesMillis;
    }

    /** Learns that the agent has a checkpoint. */
    void reset() {
        closesMillis = 0;
        gapMillis = 0;
    }
}
