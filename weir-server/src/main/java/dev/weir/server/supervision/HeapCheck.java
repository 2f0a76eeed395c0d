package dev.weir.server.supervision;

import dev.weir.engine.core.Vital;
import java.util.function.BooleanSupplier;

/**
 * Tells whether the heap has room. It has none if next to nothing is free, or if small allocations keep failing, as they
 * do when what is free lies in gaps that the collector cannot use. One thread asks.
 */
public final class HeapCheck implements BooleanSupplier {
    /** An allocation that succeeds soon after one has failed may have got only what another thread had to drop. */
    private static final int CHECKS_AFTER_FAILURE = 6;

    private static final int PROBE_BYTES = 64 << 10;

    private final Runtime jvm = Runtime.getRuntime();
    private final long roomBytes = Math.min(jvm.maxMemory() / 20, 32 << 20);
    private int checksLeft;

    @SuppressWarnings("UnusedVariable") // Writing it keeps the compiler from dropping the allocation.
    private volatile byte[] probe = {};

    private HeapCheck() {}

    public static Vital vital() {
        return new Vital("the heap is exhausted. Find what fills it, or raise WEIR_MEMORY or -Xmx", new HeapCheck());
    }

    @Override
    public boolean getAsBoolean() {
        long free = jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
        checksLeft = Math.max(0, checksLeft - 1);
        if (free < jvm.maxMemory() / 2) {
            // What is in use may be garbage, which an idle process does not collect unless it allocates.
            allocate(free < roomBytes ? roomBytes / 8 : PROBE_BYTES);
        }
        return free >= roomBytes && checksLeft == 0;
    }

    private void allocate(long bytes) {
        try {
            for (long done = 0; done < bytes; done += PROBE_BYTES) {
                probe = new byte[PROBE_BYTES];
            }
        } catch (OutOfMemoryError _) {
            checksLeft = CHECKS_AFTER_FAILURE;
        }
    }
}
