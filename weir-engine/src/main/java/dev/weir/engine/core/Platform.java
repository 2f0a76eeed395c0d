package dev.weir.engine.core;

import dev.weir.api.internal.Gate;

/** The engine's only source of time, chance and threads, so that a simulation can stand in for all three. */
public interface Platform {
    long nowMillis();

    /** Returns bits that an outsider cannot predict. */
    long randomLong();

    /** Runs a short job, which may read the store, on some other thread. */
    void runInBackground(Runnable job);

    /** Runs a job in the background after a delay. */
    void schedule(long delayMillis, Runnable job);

    /** Runs a job on the one thread that writes the store, after the jobs given earlier. */
    void runOnCommitThread(Runnable job);

    /** Starts a thread for agent code. The engine blocks it only at gates from {@link #newGate}. */
    void startAgentThread(Runnable body);

    Gate newGate();
}
