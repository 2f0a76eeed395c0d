package dev.weir.engine.port;

import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Partition;
import dev.weir.engine.task.Runaway;
import dev.weir.engine.task.Scheduler;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Stops an execution whose agent cannot go on. When the heap is full, it first only fences the tasks off, which takes no memory,
 * and does the rest once the agent's own memory is free. Guarded by the partition's lock.
 */
public final class Halt {
    private final Partition partition;
    private final Scheduler scheduler;
    private final Runnable stop;
    private final boolean instrumented;
    private final CompletableFuture<Throwable> cause = new CompletableFuture<>();
    private Runnable dropObject = () -> {};
    private long shortagesAtGrant;
    private volatile @Nullable Throwable lackOfMemory;
    private volatile boolean usedHeapUp;

    /** Whether the journal has given the code an effect's lack of memory, which format 1 recorded. */
    private volatile boolean replayedLackOfMemory;

    /** With {@code instrumented}, the code's handlers report lack of memory themselves. */
    Halt(Partition partition, Scheduler scheduler, Runnable stop, boolean instrumented) {
        this.instrumented = instrumented;
        this.partition = partition;
        this.scheduler = scheduler;
        this.stop = stop;
    }

    /** Returns what completes, under the lock, with the cause. {@code drop} lets go of the agent's object, and takes no memory. */
    public CompletableFuture<Throwable> watch(Runnable drop) {
        dropObject = drop;
        return cause;
    }

    /** Learns of an exception that the journal has given to the code. */
    public void replayed(Throwable recorded) {
        if (Runaway.lacksMemory(recorded)) {
            replayedLackOfMemory = true;
        }
    }

    /** Is called outside the lock. Returns whether lack of memory has caused an exception. */
    boolean fenceIfOutOfMemory(Throwable thrown) {
        if (!(replayedLackOfMemory ? thrown instanceof OutOfMemoryError : Runaway.lacksMemory(thrown))) {
            return false;
        }
        usedHeapUp = usedHeapUp || MemoryBudget.isHeapUsedUp();
        synchronized (partition) {
            if (!scheduler.isStopped()) {
                lackOfMemory = thrown;
                scheduler.fence();
            }
        }
        return true;
    }

    /** Is called outside the lock, by any thread that runs the agent's code. */
    public void by(Throwable thrown) {
        var _ = fenceIfOutOfMemory(thrown);
        if (lackOfMemory != null) {
            dropObject.run();
        }
        partition.locked(() -> byLocked(thrown));
        if (usedHeapUp) {
            usedHeapUp = false;
            partition.spoilNode(thrown);
        }
    }

    void byLocked(Throwable thrown) {
        if (!scheduler.hasEnded()) {
            stop.run();
            Throwable lack = lackOfMemory;
            long call = scheduler.runningCall();
            cause.complete(
                    switch (lack == null ? thrown : lack) {
                        case Runaway known -> known;
                        case Throwable any when lack != null -> Runaway.outOfMemory(call, any);
                        case VirtualMachineError error -> Runaway.of(error, call);
                        case Throwable other -> other;
                    });
        }
    }

    void turnGranted() {
        shortagesAtGrant = instrumented ? 0 : partition.platform().heapShortages();
    }

    /** Is called before each step. Code that is not instrumented may be taking it because it has caught lack of memory. */
    void checkHeapLocked() {
        if (!instrumented && partition.platform().heapShortages() != shortagesAtGrant) {
            byLocked(Runaway.metShortage(scheduler.runningCall()));
        }
    }

    /** Does the rest for a fenced execution whose thread has not, because it was abandoned or has swallowed the error. */
    public boolean finishLocked() {
        Throwable lack = lackOfMemory;
        if (lack != null) {
            byLocked(lack);
        }
        return lack != null;
    }
}
