package dev.weir.engine.core;

/** Counts work for the metrics. It is called under a partition's lock, so it never blocks. */
public interface Meter {
    /** A commit has made this much of a stream durable. A run of bytes counts as one item. */
    default void appended(long items, long bytes) {}

    /** A commit has failed in whole or in part, whatever the cause. */
    default void commitFailed() {}

    /** An agent has accepted a call. */
    default void called() {}

    /** An agent has caught up with its journal. */
    default void replayed() {}
}
