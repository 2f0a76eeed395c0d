package dev.weir.engine.port;

import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.NotReady;

/** What one execution has in hand of the node's {@link MemoryBudget}, apart from its fields. Guarded by the partition's lock. */
public final class HeldMemory {
    private final MemoryBudget budget;
    private long heldBytes;
    private long workBytes;
    private boolean released;

    HeldMemory(MemoryBudget budget) {
        this.budget = budget;
    }

    /** Counts items or arguments that a task has got, or with a negative number is done with. */
    public void add(long bytes) {
        if (!released && bytes != 0) {
            heldBytes += bytes;
            budget.addAgentBytes(bytes);
        }
    }

    /** Throws {@link NotReady} until the running task may read so much. What that takes beyond the value lasts until it waits. */
    boolean admit(long bytes) {
        endWork();
        budget.admit(MemoryBudget.Need.AGENT);
        if (bytes >= MemoryBudget.LARGE_BYTES) {
            beginWork(bytes);
        }
        return true;
    }

    /** May be asked without the lock. */
    boolean isOverdrawn() {
        return !budget.hasRoomToRead(0);
    }

    /** Whether {@link #admit} is likely to return at once. */
    boolean hasRoomFor(long bytes) {
        endWork();
        return budget.hasRoomToRead(bytes);
    }

    /** Like {@link #admit}, for a large value that is in memory already. */
    public void beginWork(long bytes) {
        endWork();
        budget.beginWork(bytes);
        workBytes = bytes;
    }

    public boolean hasLargeValue() {
        return workBytes > 0;
    }

    void endWork() {
        if (workBytes > 0) {
            budget.endWork(workBytes);
            workBytes = 0;
        }
    }

    void release() {
        endWork();
        add(-heldBytes);
        released = true;
    }
}
