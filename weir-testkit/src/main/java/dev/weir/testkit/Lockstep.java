package dev.weir.testkit;

import dev.weir.api.internal.Gate;
import dev.weir.engine.core.SystemThreads;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Threads that run only as jobs of the loop, each until it ends or blocks at a gate. */
final class Lockstep {
    private final Loop loop;
    private final Runnable onTurn;
    private final Semaphore turnOver = new Semaphore(0);
    private final AtomicInteger alive = new AtomicInteger();
    private volatile @Nullable Thread running;

    /** {@code onTurn} runs on the loop whenever one of the threads is about to. */
    Lockstep(Loop loop, Runnable onTurn) {
        this.loop = loop;
        this.onTurn = onTurn;
    }

    void start(String name, Runnable body) {
        alive.incrementAndGet();
        ThreadFactory threads = Thread.ofVirtual()
                .name(name)
                .inheritInheritableThreadLocals(false)
                .factory();
        loop.post(() -> giveTurn(
                null,
                () -> SystemThreads.startCollectable(threads, () -> {
                    Thread self = Thread.currentThread();
                    running = self;
                    try {
                        body.run();
                    } finally {
                        loop.post(() -> {
                            Threads.awaitEnd(self);
                            alive.decrementAndGet();
                        });
                        turnOver.release();
                    }
                })));
    }

    /** Never returns. The calling thread, which has the turn, counts as ended. */
    void abandon() {
        loop.post(alive::decrementAndGet);
        turnOver.release();
        SystemThreads.abandon();
    }

    private void giveTurn(@Nullable Thread thread, Runnable wake) {
        onTurn.run();
        running = thread;
        wake.run();
        turnOver.acquireUninterruptibly();
        running = null;
    }

    /** Returns the thread that the loop is waiting for, if any. */
    @Nullable
    Thread running() {
        return running;
    }

    boolean allEnded() {
        return alive.get() == 0;
    }

    /** Returns a gate that other threads can pass too, as an effect's does when it is ahead of the store. */
    Gate newGate() {
        return new Gate() {
            // Guarded by this.
            private final Deque<Runnable> waiting = new ArrayDeque<>(1);
            private int permits;

            @Override
            public synchronized void open() {
                if (waiting.isEmpty()) {
                    permits++;
                } else {
                    waiting.remove().run();
                }
            }

            @Override
            public void pass() {
                Thread self = Thread.currentThread();
                boolean hasTurn = self.equals(running);
                Semaphore opened = new Semaphore(0);
                synchronized (this) {
                    if (permits > 0) {
                        permits--;
                        return;
                    }
                    waiting.add(hasTurn ? () -> loop.post(() -> giveTurn(self, opened::release)) : opened::release);
                }
                if (hasTurn) {
                    turnOver.release();
                }
                opened.acquireUninterruptibly();
            }
        };
    }
}
