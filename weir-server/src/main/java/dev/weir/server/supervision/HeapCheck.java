package dev.weir.server.supervision;

import dev.weir.engine.core.Vital;
import java.lang.management.GarbageCollectorMXBean;
import java.lang.management.ManagementFactory;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Tells whether the heap has room. It has none if next to nothing is free. What is free may also lie in gaps that the
 * collector cannot use, and then small allocations fail, or there is little time for anything but collections. One thread asks.
 */
public final class HeapCheck implements BooleanSupplier {
    /** An allocation that succeeds soon after one has failed may have got only what another thread had to drop. */
    private static final int CHECKS_AFTER_FAILURE = 6;

    private static final int PROBE_BYTES = 64 << 10;

    // Thrashing begins when collections take the first share of the time, and ends below the second.
    private static final double THRASHING_SHARE = 0.75;
    private static final double CALM_SHARE = 0.5;

    private final Runtime jvm = Runtime.getRuntime();
    private final long roomBytes = Math.min(jvm.maxMemory() / 20, 32 << 20);
    private int checksLeft;

    /** Loaded at the first check, so that a start does not wait for them. */
    private GarbageCollectorMXBean @Nullable [] collectors;

    private long checkedNanos = System.nanoTime();
    private long collectedMillis;

    /** A moving average over checks, in which one collection counts once however long it takes. */
    private double collectingShare;

    private boolean thrashing;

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
        noteCollections();
        if (free >= jvm.maxMemory() / 2) {
            return true;
        }
        if (thrashing) {
            // An allocation would keep this thread waiting through many collections.
            return false;
        }
        // What is in use may be garbage, which an idle process does not collect unless it allocates.
        allocate(free < roomBytes ? roomBytes / 8 : PROBE_BYTES);
        return free >= roomBytes && checksLeft == 0;
    }

    private void noteCollections() {
        if (collectors == null) {
            // The cycles of ZGC and Shenandoah run beside the program.
            collectors = ManagementFactory.getGarbageCollectorMXBeans().stream()
                    .filter(collector -> !collector.getName().endsWith("Cycles"))
                    .toArray(GarbageCollectorMXBean[]::new);
        }
        long millis = 0;
        for (GarbageCollectorMXBean collector : collectors) {
            millis += collector.getCollectionTime();
        }
        long now = System.nanoTime();
        double share = Math.min(1, (millis - collectedMillis) * 1e6 / Math.max(1, now - checkedNanos));
        collectingShare += (share - collectingShare) / 4;
        thrashing = collectingShare > (thrashing ? CALM_SHARE : THRASHING_SHARE);
        collectedMillis = millis;
        checkedNanos = now;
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
