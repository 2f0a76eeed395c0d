package dev.weir.engine.core;

import dev.weir.api.internal.Hooks;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;

/** Starts and ends the real threads that run an application's code. */
public final class SystemThreads {
    private static final Object ABANDONED = new Object();
    private static final long RECLAIM_MILLIS = 250;

    private SystemThreads() {}

    /** The JVM lists every running thread, and so keeps it. Those of an executor are listed only by that, which it does not keep. */
    public static void startCollectable(ThreadFactory factory, Runnable body) {
        ExecutorService owner = Executors.newThreadPerTaskExecutor(factory);
        owner.execute(body);
        owner.shutdown();
    }

    /** Never returns. */
    public static void abandon() {
        while (true) {
            var _ = Thread.interrupted();
            LockSupport.park(ABANDONED);
        }
    }

    /** Interrupts a thread and has it throw at its next poll, again and again until it has ended or is abandoned. */
    static void reclaim(Platform platform, Thread thread) {
        if (askToStop(thread)) {
            thread.interrupt();
            platform.repeat(RECLAIM_MILLIS, () -> askToStop(thread));
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private static boolean askToStop(Thread thread) {
        boolean goesOn = thread.isAlive() && LockSupport.getBlocker(thread) != ABANDONED;
        if (goesOn) {
            Hooks.stop(thread);
        } else {
            Hooks.spare(thread);
        }
        return goesOn;
    }
}
