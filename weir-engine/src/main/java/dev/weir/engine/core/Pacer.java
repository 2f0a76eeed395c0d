package dev.weir.engine.core;

import java.util.ArrayDeque;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a kind of step under a rate for the whole node. Below the rate nothing waits. Above it, steps take turns, and each then
 * does all the work that has gathered for it meanwhile. Thread-safe. Its lock is taken after a partition's.
 */
public final class Pacer {
    private static final long TICK_MILLIS = 2;

    /** How long a lull may be saved up for. */
    private static final long BURST_MILLIS = 100;

    private final Platform platform;
    private final double perMilli;

    // Guarded by this.
    private final Queue<Runnable> waiting = new ArrayDeque<>();
    private double permits;
    private long refilledMillis;
    private boolean ticking;

    public Pacer(Platform platform, int perSecond) {
        this.platform = platform;
        this.perMilli = perSecond / 1000.0;
    }

    /** Returns true if a step may be taken now. Otherwise {@code later} is run in its turn, in the background. */
    public synchronized boolean passOrQueue(Runnable later) {
        if (waiting.isEmpty() && takePermit()) {
            return true;
        }
        if (!ticking) {
            platform.repeat(TICK_MILLIS, this::tick);
            ticking = true;
        }
        waiting.add(later);
        return false;
    }

    private synchronized boolean takePermit() {
        long now = platform.nowMillis();
        // The clock may have stepped back.
        permits = Math.min(permits + Math.abs(now - refilledMillis) * perMilli, 1 + BURST_MILLIS * perMilli);
        refilledMillis = now;
        if (permits < 1) {
            return false;
        }
        permits--;
        return true;
    }

    private synchronized boolean tick() {
        ticking = !waiting.isEmpty();
        if (ticking) {
            platform.runInBackground(this::runDue);
        }
        return ticking;
    }

    private void runDue() {
        for (Runnable step = nextDue(); step != null; step = nextDue()) {
            step.run();
        }
    }

    private synchronized @Nullable Runnable nextDue() {
        return !waiting.isEmpty() && takePermit() ? waiting.remove() : null;
    }
}
