package dev.weir.engine.core;

/**
 * The pauses of a retry loop. They double up to a bound, and each is drawn from the upper half of its span, so that
 * those who failed together do not return together.
 */
public record Backoff(long firstMillis, long mostMillis) {
    /** Returns the pause after so many failures in a row, of which there is at least one. */
    public long pauseMillis(int failures, long randomBits) {
        long span = Math.min(mostMillis, firstMillis << Math.min(failures - 1, 30));
        return span - Math.floorMod(randomBits, span / 2 + 1);
    }
}
