package dev.weir.server.http;

import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Refusal;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.CompletableFuture;

/**
 * Bounds the memory of request bodies. A small one is counted as it arrives. A large one gets all of its room at once, and in
 * turn, since many that had half of theirs would all be refused, however often they were sent. Thread-safe.
 */
final class BodyMemory {
    private static final long SHARE_BYTES = Runtime.getRuntime().maxMemory() / 8;

    /** Each holds the start of its body. */
    private static final int WAITING_MAX = 32;

    final Budget small = new Budget(Math.max(20L << 20, SHARE_BYTES));

    /** The engine's, which parsing a large body takes its copies from. */
    final MemoryBudget work;

    private final Deque<Reservation> waiting = new ArrayDeque<>();
    private long largeBytes;

    /** The room for one large body. */
    final class Reservation {
        final CompletableFuture<Boolean> granted = new CompletableFuture<>();
        private long bytes;
        private boolean isHeld;

        private Reservation(long bytes) {
            this.bytes = bytes;
        }

        void shrinkTo(long neededBytes) {
            synchronized (BodyMemory.this) {
                largeBytes -= isHeld ? bytes - neededBytes : 0;
                bytes = neededBytes;
                grant();
            }
        }

        /** Gives the room back, or stops waiting for it. It may be called again. */
        void release() {
            synchronized (BodyMemory.this) {
                waiting.remove(this);
                largeBytes -= isHeld ? bytes : 0;
                isHeld = false;
                granted.complete(false);
                grant();
            }
        }
    }

    BodyMemory(MemoryBudget work) {
        this.work = work;
    }

    static Refusal refusal() {
        return new Refusal(
                Refusal.Reason.UNAVAILABLE, "The server is receiving as much as it has memory for. Retry later.");
    }

    synchronized Reservation reserve(long bytes) {
        if (waiting.size() >= WAITING_MAX) {
            throw refusal();
        }
        Reservation reservation = new Reservation(bytes);
        waiting.add(reservation);
        grant();
        return reservation;
    }

    private void grant() {
        while (!waiting.isEmpty() && (largeBytes == 0 || largeBytes + waiting.element().bytes <= SHARE_BYTES)) {
            Reservation next = waiting.remove();
            largeBytes += next.bytes;
            next.isHeld = true;
            next.granted.complete(true);
        }
    }
}
