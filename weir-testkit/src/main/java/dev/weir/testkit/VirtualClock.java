package dev.weir.testkit;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * A clock that moves only by jumps, with the engine's timers. The engine's periodic jobs are no timers here: each runs
 * once at each stop. Any thread may read the time and set a timer; the rest is for the loop.
 */
final class VirtualClock {
    static final Instant START = Instant.parse("2030-01-01T00:00:00Z");

    /** What is due later is never due, like a sleep that is meant to last for ever. */
    static final Instant END = Instant.parse("9999-12-31T00:00:00Z");

    private final Loop loop;
    private final Duration waitLimit;
    private volatile long nowMillis = START.toEpochMilli();

    // Guarded by this.
    private final NavigableMap<Long, List<Runnable>> timers = new TreeMap<>();

    private final List<BooleanSupplier> periodic = new CopyOnWriteArrayList<>();

    /** When a method body may have waited too long. Only a sweep finds that out, and the engine has no timer for it. */
    private final NavigableSet<Long> waitDeadlines = new TreeSet<>();

    private LongSupplier engineDueMillis = () -> Long.MAX_VALUE;

    VirtualClock(Loop loop, Duration waitLimit) {
        this.loop = loop;
        this.waitLimit = waitLimit;
    }

    long nowMillis() {
        return nowMillis;
    }

    synchronized void schedule(long delayMillis, Runnable job) {
        timers.computeIfAbsent(nowMillis + delayMillis, _ -> new ArrayList<>()).add(job);
    }

    /** Runs the job until it returns false. */
    void atEveryStop(BooleanSupplier job) {
        periodic.add(job);
    }

    /** Forgets the timers of the last engine, and learns how to ask the next for its own. */
    synchronized void forgetEngine(LongSupplier dueMillisOfNext) {
        timers.clear();
        periodic.clear();
        engineDueMillis = dueMillisOfNext;
    }

    /** Learns that agent code runs now, and so may begin to wait. */
    void noteTurn() {
        waitDeadlines.add(nowMillis + waitLimit.toMillis());
    }

    /** Returns the next time at which something may happen, which can be in the past. */
    long nextStopMillis() {
        long next =
                Math.min(engineDueMillis.getAsLong(), waitDeadlines.isEmpty() ? Long.MAX_VALUE : waitDeadlines.first());
        synchronized (this) {
            return timers.isEmpty() ? next : Math.min(next, timers.firstKey());
        }
    }

    /** Moves on to a time, unless that is past, and sets going what is due then. */
    void stopAt(long millis) {
        nowMillis = Math.max(nowMillis, millis);
        waitDeadlines.headSet(nowMillis, true).clear();

        synchronized (this) {
            var rung = timers.headMap(nowMillis, true);
            rung.values().forEach(jobs -> jobs.forEach(loop::post));
            rung.clear();
        }
        for (BooleanSupplier job : List.copyOf(periodic)) {
            if (!job.getAsBoolean()) {
                periodic.remove(job);
            }
        }
    }
}
