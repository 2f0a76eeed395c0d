package dev.weir.engine.core;

import java.lang.management.ManagementFactory;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.LongAdder;
import jdk.management.VirtualThreadSchedulerMXBean;
import org.jspecify.annotations.Nullable;

/**
 * Keeps virtual threads moving when code that never blocks sits on all their carrier threads. The JVM does not preempt
 * virtual threads, but the operating system does preempt carriers, so more of those are added for as long as that lasts.
 * Carriers that are merely overloaded get none, since more of them would take the processors from commits and event loops.
 */
final class Carriers implements Runnable {
    static final long CHECK_MILLIS = 100;

    /** The JVM's own bound on its pool. */
    private static final int CARRIERS_MAX = 256;

    /** So many waits of agents between two checks show that the carriers get on. */
    private static final int BUSY_WAITS_MIN = 100;

    /** Agents that only wake each other can keep a carrier for good too. */
    private static final int BUSY_CHECKS_MAX = 10;

    private final Executor virtualThreads;
    private final LongAdder waits = new LongAdder();
    private volatile boolean probeWaiting;

    // Confined to the timer thread. The bean takes long to load, and most servers never need it.
    private @Nullable VirtualThreadSchedulerMXBean scheduler;
    private int usual;
    private int lateChecks;

    Carriers(Executor virtualThreads) {
        this.virtualThreads = virtualThreads;
    }

    /** Notes that an agent's thread is about to give its carrier up. */
    void noteWait() {
        waits.increment();
    }

    @Override
    public void run() {
        try {
            boolean busy = waits.sumThenReset() >= BUSY_WAITS_MIN;
            lateChecks = probeWaiting ? lateChecks + 1 : 0;
            if (lateChecks > 0) {
                if (!busy || lateChecks >= BUSY_CHECKS_MAX) {
                    grow();
                }
            } else if (scheduler != null
                    && scheduler.getParallelism() > usual
                    && scheduler.getMountedVirtualThreadCount() < scheduler.getParallelism() / 4) {
                scheduler.setParallelism(Math.max(usual, scheduler.getParallelism() / 2));
            }
        } finally {
            // Each round sends one: the last may have been lost to lack of memory, and the pool adds a carrier only for
            // new work.
            probeWaiting = true;
            virtualThreads.execute(() -> probeWaiting = false);
        }
    }

    private void grow() {
        if (scheduler == null) {
            scheduler = ManagementFactory.getPlatformMXBean(VirtualThreadSchedulerMXBean.class);
            usual = scheduler.getParallelism();
        }
        scheduler.setParallelism(Math.max(usual, Math.min(CARRIERS_MAX, 2 * scheduler.getParallelism())));
    }
}
