package dev.weir.engine.agent;

/**
 * How an agent is loaded.
 *
 * @param releases whether its quarantine is lifted
 * @param accepts whether the replay compares no digests, so that what it comes to is the agent's past from then on
 * @param callToAbort the call that has to throw instead of going on from its last step, or 0
 * @param isNewCopy whether its last turn is unfinished only because a fork was cut there
 */
public record LoadMode(boolean releases, boolean accepts, long callToAbort, boolean isNewCopy) {
    static final LoadMode AS_STORED = new LoadMode(false, false, 0, false);
    static final LoadMode NEW_COPY = new LoadMode(false, false, 0, true);

    public static LoadMode resuming(boolean accepts) {
        return new LoadMode(true, accepts, 0, false);
    }

    public static LoadMode aborting(long call) {
        return new LoadMode(true, false, call, false);
    }
}
