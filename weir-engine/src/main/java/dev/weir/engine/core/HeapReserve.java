package dev.weir.engine.core;

import dev.weir.api.internal.Hooks;
import java.lang.ref.Cleaner;
import java.lang.ref.SoftReference;
import java.lang.ref.WeakReference;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Memory that the JVM gives up just before it would throw {@link OutOfMemoryError}, as it has to with all that is held
 * softly. So its loss tells, under any collector, that the heap is full, and leaves room to do something about that.
 */
final class HeapReserve {
    static final long KEEP_MILLIS = 100;

    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final long BYTES = Math.min(HEAP_BYTES / 10, 64L << 20);

    /** Small enough for no collector to need a region of its own. */
    private static final int PIECE_BYTES = 64 * 1024;

    /** More than a leak fills between two calls of {@link #keep}. While that much is free, there is no reserve. */
    private static final long FAR_BYTES = 2L << 30;

    private final Cleaner cleaner = Cleaner.create();
    private final LongConsumer onExhausted;
    private volatile SoftReference<byte @Nullable [][]> pieces = new SoftReference<>(null);
    private volatile boolean held;
    private volatile long roomyUntilMillis;

    HeapReserve(LongConsumer onExhausted) {
        this.onExhausted = onExhausted;
    }

    /** Is called often, since the JVM also gives up what has not been used for a while. */
    void keep(long nowMillis) {
        if (MemoryBudget.freeHeapBytes() > HEAP_BYTES / 3) {
            roomyUntilMillis = nowMillis + 2 * KEEP_MILLIS;
        }
        renew();
    }

    private synchronized void renew() {
        long freeBytes = MemoryBudget.freeHeapBytes();
        if (pieces.get() == null && !held && freeBytes < FAR_BYTES && freeBytes > 3 * BYTES) {
            byte[][] fresh = new byte[(int) (BYTES / PIECE_BYTES)][PIECE_BYTES];
            pieces = new SoftReference<>(fresh);
            // The cleaner keeps its actions, and must not keep a node that has been closed.
            WeakReference<HeapReserve> self = new WeakReference<>(this);
            cleaner.register(fresh, () -> {
                HeapReserve reserve = self.get();
                if (reserve != null) {
                    reserve.lost();
                }
            });
            held = true;
            Hooks.watchHeapReserve(pieces);
        }
    }

    private void lost() {
        try {
            onExhausted.accept(roomyUntilMillis);
        } finally {
            Hooks.watchHeapReserve(null);
            held = false;
        }
        renew();
    }
}
