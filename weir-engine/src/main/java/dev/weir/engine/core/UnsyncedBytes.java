package dev.weir.engine.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bounds how far the whole node is ahead of the disk. Thread-safe; its lock is taken after a partition's. */
final class UnsyncedBytes {
    private static final long MAX = Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 16);

    private final AtomicLong count = new AtomicLong();

    /** Guarded by this. */
    private @Nullable CompletableFuture<Boolean> room;

    void add(long bytes) {
        if (count.addAndGet(bytes) < MAX && bytes < 0) {
            announceRoom();
        }
    }

    void forget() {
        count.set(0);
        announceRoom();
    }

    void requireRoom() {
        if (count.get() < MAX) {
            return;
        }
        synchronized (this) {
            if (count.get() >= MAX) {
                room = room == null ? new CompletableFuture<>() : room;
                throw new NotReady(room);
            }
        }
    }

    private synchronized void announceRoom() {
        if (room != null) {
            room.complete(true);
            room = null;
        }
    }
}
