package dev.weir.server.supervision;

import dev.weir.engine.core.Vital;
import java.lang.ref.SoftReference;
import java.util.function.BooleanSupplier;

/**
 * Tells whether the heap has room. It is exhausted if next to nothing is free, or if it is mostly full and the JVM keeps
 * giving up its soft references, which is the last step before an OutOfMemoryError. One thread asks.
 */
public final class HeapCheck implements BooleanSupplier {
    private static final int CHECKS_AFTER_SHORTAGE = 6;
    private static final int SENTINEL_BYTES = 64 << 10;

    private final Runtime jvm = Runtime.getRuntime();
    private final long roomBytes = Math.min(jvm.maxMemory() / 20, 32 << 20);
    private SoftReference<byte[]> sentinel = new SoftReference<>(new byte[SENTINEL_BYTES]);
    private int checksLeft;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the compiler from dropping the allocation.
    private volatile byte[] garbage = {};

    private HeapCheck() {}

    public static Vital vital() {
        return new Vital("the heap is exhausted. Find what fills it, or raise WEIR_MEMORY or -Xmx", new HeapCheck());
    }

    @Override
    public boolean getAsBoolean() {
        long free = jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
        if (free < roomBytes) {
            // It may all be garbage, which an idle process does not collect unless it allocates.
            for (long bytes = 0; bytes < roomBytes / 8; bytes += SENTINEL_BYTES) {
                garbage = new byte[SENTINEL_BYTES];
            }
            return false;
        }
        if (sentinel.get() == null) {
            // With much free, one request was too large for any heap.
            checksLeft = free < jvm.maxMemory() / 3 ? CHECKS_AFTER_SHORTAGE : 0;
            sentinel = new SoftReference<>(new byte[SENTINEL_BYTES]);
        }
        checksLeft = Math.max(0, checksLeft - 1);
        return checksLeft == 0;
    }
}
