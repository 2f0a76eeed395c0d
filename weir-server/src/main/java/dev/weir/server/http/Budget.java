package dev.weir.server.http;

import java.util.concurrent.atomic.AtomicLong;

/** A bound on something that all connections draw from. Thread-safe. */
final class Budget {
    private final AtomicLong left;

    Budget(long total) {
        this.left = new AtomicLong(total);
    }

    boolean tryTake(long amount) {
        if (left.addAndGet(-amount) < 0) {
            left.addAndGet(amount);
            return false;
        }
        return true;
    }

    void giveBack(long amount) {
        left.addAndGet(amount);
    }
}
