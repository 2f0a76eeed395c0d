package dev.weir.server.http;

import dev.weir.engine.core.Refusal;

/** Bounds the memory of the pages that are on their way to readers, who may never take them. Thread-safe. */
final class PageMemory {
    static final int FULL_BYTES = 1 << 20;
    static final int LEAN_BYTES = 16 * 1024;

    /** A page is made of whole chunks, so it may pass what was asked for by this much without holding a large item. */
    private static final int ROUNDING_BYTES = 128 * 1024;

    private final Budget fullPages = new Budget(32L << 20);
    private final Budget largeItems =
            new Budget(Math.max(48L << 20, Runtime.getRuntime().maxMemory() / 8));

    /** Returns how much a response may hold at a time. When stalled readers hold all the full shares, others get lean ones. */
    int reserve(Exchange exchange) {
        if (!fullPages.tryTake(FULL_BYTES)) {
            return LEAN_BYTES;
        }
        exchange.whenReleased(() -> fullPages.giveBack(FULL_BYTES));
        return FULL_BYTES;
    }

    /** Accounts for a page that one large item has made longer than was asked. Returns what to give back. */
    long admit(int bytes, int askedBytes) {
        long excess = isOversized(bytes, askedBytes) ? bytes : 0;
        if (excess > 0 && !largeItems.tryTake(excess)) {
            throw new Refusal(
                    Refusal.Reason.UNAVAILABLE,
                    "The server is sending as many large items as it has memory for. Retry later.");
        }
        return excess;
    }

    boolean hasRoomForLarge(int bytes) {
        boolean hasRoom = largeItems.tryTake(bytes);
        giveBack(hasRoom ? bytes : 0);
        return hasRoom;
    }

    static boolean isOversized(int bytes, int askedBytes) {
        return bytes > askedBytes + ROUNDING_BYTES;
    }

    void giveBack(long admitted) {
        largeItems.giveBack(admitted);
    }
}
