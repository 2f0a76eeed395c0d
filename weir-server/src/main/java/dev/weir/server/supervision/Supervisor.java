package dev.weir.server.supervision;

import dev.weir.engine.core.Vital;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Asks a node's vitals at an interval. One that has not worked for a quarter of the limit is a problem, and after the
 * whole limit the node has failed.
 *
 * <p>Its thread takes no lock and writes no log, since either may be what hangs. It counts only time in which it could
 * run itself, so a process that was suspended wakes with nothing held against it.
 */
public final class Supervisor implements AutoCloseable {
    private static final int CHECKS_PER_LIMIT = 120;

    /** A check that comes later than this many intervals counts for no more. */
    private static final int LATENESS_MAX = 4;

    private final Vital heap;
    private final List<Vital> vitals;
    private final long limitMillis;
    private final Consumer<String> onFailure;
    private final Thread thread = Thread.ofPlatform()
            .name("weir-supervisor")
            .daemon()
            .inheritInheritableThreadLocals(false)
            .unstarted(this::run);

    // Confined to the thread.
    private long[] downMillis = new long[16];
    private long heapDownMillis;

    private volatile @Nullable String problem;
    private volatile boolean failed;
    private volatile boolean hurried;
    private volatile boolean closed;

    /**
     * @param vitals a list that only grows
     * @param onFailure gets the reason, on this thread and perhaps with the heap full. It is called again if it throws.
     */
    public Supervisor(Vital heap, List<Vital> vitals, long limitMillis, Consumer<String> onFailure) {
        this.heap = heap;
        this.vitals = vitals;
        this.limitMillis = limitMillis;
        this.onFailure = onFailure;
    }

    public void start() {
        thread.start();
    }

    /** Returns what is wrong, or null if the node works. */
    public @Nullable String problem() {
        return problem;
    }

    public boolean hasFailed() {
        return failed;
    }

    /** From now on a problem is a failure, since a node that is stopping has no reason to wait it out. */
    public void hurry() {
        hurried = true;
    }

    private void run() {
        // The first check initializes classes of the JDK, and one that meets a full heap then is lost for good.
        var _ = works(heap);
        long last = System.nanoTime();
        while (!closed) {
            try {
                LockSupport.parkNanos(limitMillis * 1_000_000 / CHECKS_PER_LIMIT);
                long elapsed = System.nanoTime() - last;
                last += elapsed;
                if (!failed) {
                    check(TimeUnit.NANOSECONDS.toMillis(elapsed));
                }
                String reason = problem;
                if (failed && reason != null && !closed) {
                    onFailure.accept(reason);
                    return;
                }
            } catch (RuntimeException | Error _) {
                // Memory has run out, which the next check finds.
            }
        }
    }

    /** The verdict needs no memory. */
    void check(long elapsedMillis) {
        long counted = Math.min(elapsedMillis, LATENESS_MAX * limitMillis / CHECKS_PER_LIMIT);
        boolean heapHasRoom = works(heap);
        heapDownMillis = heapHasRoom ? 0 : heapDownMillis + 2 * counted;
        Vital worst = heap;
        long longest = heapDownMillis;
        for (int i = 0; i < vitals.size(); i++) {
            if (i == downMillis.length) {
                downMillis = Arrays.copyOf(downMillis, 2 * i);
            }
            // A full heap stalls every thread, and would stall this one as it asks.
            if (heapHasRoom) {
                downMillis[i] = works(vitals.get(i)) ? 0 : downMillis[i] + counted;
            }
            if (downMillis[i] > longest) {
                worst = vitals.get(i);
                longest = downMillis[i];
            }
        }
        boolean isNew = problem == null;
        problem = longest >= limitMillis / 4 ? worst.trouble() : null;
        if (problem != null) {
            failed = (hurried || longest >= limitMillis) && (longest == heapDownMillis || !isDebugged());
            if (isNew) {
                Threads.report(worst.trouble(), longest != heapDownMillis);
            }
        }
    }

    private boolean isDebugged() {
        try {
            if (Threads.isAnySuspended()) {
                Arrays.fill(downMillis, limitMillis / 4);
                return true;
            }
        } catch (RuntimeException | Error _) {
            // Without that excuse, the failure stands.
        }
        return false;
    }

    private static boolean works(Vital vital) {
        try {
            return vital.works().getAsBoolean();
        } catch (RuntimeException | Error _) {
            return false;
        }
    }

    @Override
    public void close() {
        closed = true;
        LockSupport.unpark(thread);
    }
}
