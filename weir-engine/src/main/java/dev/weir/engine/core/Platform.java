package dev.weir.engine.core;

import dev.weir.api.internal.Gate;
import java.util.List;
import java.util.UUID;
import java.util.function.BooleanSupplier;
import java.util.function.Consumer;
import java.util.function.LongConsumer;

/** The engine's only source of time, chance and threads, so that a simulation can stand in for all three. */
public interface Platform {
    long nowMillis();

    /** Returns bits that an outsider cannot predict. */
    long randomLong();

    /** Returns a version 4 UUID of such bits. */
    default UUID newUuid() {
        return new UUID((randomLong() & ~0xf000L) | 0x4000, (randomLong() >>> 2) | Long.MIN_VALUE);
    }

    /** Runs a short job, which may read the store, on some other thread. */
    void runInBackground(Runnable job);

    /** Runs a job after a delay, on the thread that all timers share. It may take locks, but must not read the store. */
    void schedule(long delayMillis, Runnable job);

    /** Runs such a job at an interval, until it returns false. A virtual clock need not stop for it. */
    default void repeat(long intervalMillis, BooleanSupplier job) {
        schedule(intervalMillis, () -> {
            boolean again = true;
            try {
                again = job.getAsBoolean();
            } finally {
                if (again) {
                    repeat(intervalMillis, job);
                }
            }
        });
    }

    /** How many threads write the store, and so how many commits can be on their way at once. */
    default int commitThreads() {
        return 1;
    }

    /** Runs a job on the one of them that has this number, after the jobs given to it earlier. */
    void runOnCommitThread(int number, Runnable job);

    /** Starts a thread for agent code. The engine blocks it only at gates from {@link #newGate}. */
    void startAgentThread(Runnable body);

    /** Starts a thread for an effect, which may block on anything. Running the result interrupts it. */
    Runnable startEffectThread(Runnable body);

    Gate newGate();

    /** Blocks the calling thread, which is an agent's, for good. Its stack is freed like any object that nothing refers to. */
    void abandonThread();

    /** Stops the application's code on a thread that nothing waits for any more, unless that ends in time. */
    default void reclaim(Thread thread, long graceMillis) {}

    /** Cuts that time short for the threads that are computing, and returns them. */
    default List<Thread> reclaimAllNow() {
        return List.of();
    }

    /** Has a job run, on a thread of its own, each time that the heap is about to run out. It may block, and is told
     * until when the heap may still have had a third free.
     */
    default void watchHeap(LongConsumer onExhausted) {}
    /** Returns a number that has grown whenever the JVM may have thrown an {@link OutOfMemoryError}, by the time that it has. */
    default long heapShortages() {
        return 0;
    }

    /** Has the node fail its health check, and later end, while something does not work. */
    default void watch(Vital vital) {}

    /** Sets who is told that a job, other than a repeat, was broken off for lack of memory. The handler needs none. */
    default void onLostJob(Consumer<Error> handler) {}
}
