package dev.weir.engine.core;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;

/**
 * Paces what wakes by itself, so that it takes a small part of each commit and of the background threads however much of it is
 * due. Thread-safe. Its lock is taken after a partition's.
 */
public final class WakePermits {
    private static final int PERMITS_MIN = 16;
    private static final int PERMITS_MAX = 256;

    /** A slow store commits more at a time, and a caller notices that no more. */
    private static final int PERMITS_PER_MILLI = 4;

    /** A permit that is held for longer is that of a slow agent, and no longer counts. */
    private static final long HELD_MILLIS_MAX = 250;

    private final Platform platform;
    private final Hold hold;
    private final Deque<CompletableFuture<Permit>> waiting = new ArrayDeque<>();
    private final Set<Permit> held = new LinkedHashSet<>();
    private double commitMillis;

    /** Leave to ring one alarm, to read one agent, or to hand one triggered call over. */
    public final class Permit {
        private final long sinceMillis = platform.nowMillis();

        private Permit() {}

        public void release() {
            grant(() -> held.remove(this));
        }

        /** Releases it once a commit is over. */
        void releaseAfter(CompletableFuture<?> commit) {
            long startMillis = platform.nowMillis();
            Futures.onOutcome(
                    commit,
                    (_, _) -> grant(() -> {
                        commitMillis +=
                                (Math.clamp(platform.nowMillis() - startMillis, 0, HELD_MILLIS_MAX) - commitMillis)
                                        / 64;
                        held.remove(this);
                    }));
        }
    }

    public WakePermits(Platform platform, Hold hold) {
        this.platform = platform;
        this.hold = hold;
    }

    /** Returns what may keep everything from acting by itself. */
    public Hold hold() {
        return hold;
    }

    /** The future completes on any thread, which may hold a partition's lock. */
    public CompletableFuture<Permit> acquire() {
        CompletableFuture<Permit> granted = new CompletableFuture<>();
        grant(() -> waiting.add(granted));
        return granted;
    }

    /** Has to be called at an interval. */
    public void sweep(long nowMillis) {
        grant(() -> held.removeIf(permit -> Math.abs(nowMillis - permit.sinceMillis) > HELD_MILLIS_MAX));
    }

    private void grant(Runnable first) {
        List<Runnable> next = new ArrayList<>(1);
        try {
            synchronized (this) {
                first.run();
                while (!waiting.isEmpty()
                        && held.size() < Math.min(PERMITS_MAX, PERMITS_MIN + PERMITS_PER_MILLI * commitMillis)) {
                    Permit permit = new Permit();
                    held.add(permit);
                    CompletableFuture<Permit> waiter = waiting.element();
                    next.add(() -> waiter.complete(permit));
                    waiting.remove();
                }
            }
        } finally {
            next.forEach(Runnable::run);
        }
    }
}
