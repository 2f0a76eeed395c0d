package dev.weir.engine.agent;

/**
 * How much of a core an agent that computes can be getting. The JVM does not measure a virtual thread's time, and one that is only
 * slow because many compute must not be taken for a spinner. Used by the sweep alone.
 */
public final class ProcessorShare {
    /** However many spin, they are stopped in the end. */
    private static final double SHARE_MIN = 1.0 / 8;

    private final int cores;
    private int computing;
    private double share = 1;

    public ProcessorShare(int cores) {
        this.cores = cores;
    }

    /** Is called before each sweep over all agents. */
    public void beginSweep() {
        share = Math.clamp((double) cores / Math.max(1, computing), SHARE_MIN, 1);
        computing = 0;
    }

    /** Counts an agent that is computing, and returns its part of some time. */
    long of(long millis) {
        computing++;
        return Math.round(millis * share);
    }
}
