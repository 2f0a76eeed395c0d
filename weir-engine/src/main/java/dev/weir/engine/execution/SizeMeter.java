package dev.weir.engine.execution;

import dev.weir.engine.journal.Checkpoint;
import dev.weir.state.fields.HeapSize;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps track of the heap that a live execution holds. A measurement walks the agent's fields, so it is repeated the more
 * seldom the more that costs and the less they change. Guarded by the partition's lock.
 */
public final class SizeMeter {
    private static final int TURNS_MAX = 256;

    /** Bound the share of an agent's time that goes into measuring it. */
    private static final int OBJECTS_PER_TURN = 16;

    private static final int OBJECTS_PER_MILLI = 100;

    /** A state that is being loaded takes about so many times its stored size. */
    public static final int LOADED_COPIES = 3;

    private final Execution execution;
    private final Runnable onChange;
    private final long loadedBytes;
    private long fieldBytes;
    private long otherBytes;
    private long objects;
    private long measuredStateBytes;
    private long measuredGrants;
    private long measuredMillis;
    private long turns = 1;
    private boolean overdue;

    /** {@code onChange} is told of each measurement, under the lock. */
    public SizeMeter(Execution execution, Runnable onChange) {
        this.execution = execution;
        this.onChange = onChange;
        Checkpoint loaded = execution.stored().journal().checkpoint();
        this.loadedBytes = loaded == null ? 0 : loaded.sizeBytes();
        this.otherBytes = LOADED_COPIES * loadedBytes;
    }

    public long fieldBytes() {
        return fieldBytes;
    }

    /** With the stored forms that it keeps. */
    public long bytes() {
        return fieldBytes + otherBytes;
    }

    /** Has turns that were not measured looked at after a while, though no more may follow. Returns whether that is due. */
    public boolean isOverdue(long nowMillis) {
        if (grants() > measuredGrants
                && Math.abs(nowMillis - measuredMillis) >= Math.max(1000, objects / OBJECTS_PER_MILLI)) {
            overdue = true;
        }
        return overdue;
    }

    private static boolean hasGrown(long before, long now) {
        return now > before + before / 4 + 1024;
    }

    private long grants() {
        return execution.turns.scheduler().grants();
    }

    /** Called between two turns. Returns work to run outside the lock, if any. */
    public @Nullable Runnable pendingWork() {
        int stateBytes = execution.builder.lastState().length;
        if (!overdue
                && !hasGrown(measuredStateBytes, stateBytes)
                && grants() - measuredGrants < Math.max(turns, objects / OBJECTS_PER_TURN)) {
            return null;
        }
        overdue = false;
        measuredGrants = grants();
        List<Object> carried = execution.builder.carried();
        Instance instance = execution.invocations().instance;
        return () -> {
            HeapSize size = instance.heapSize(carried);
            execution.turns.partition().locked(() -> take(size));
        };
    }

    private void take(HeapSize size) {
        turns = hasGrown(fieldBytes, size.bytes()) ? 1 : Math.min(TURNS_MAX, 2 * turns);
        fieldBytes = size.bytes();
        objects = size.objects() + execution.invocations().unfinishedCount();
        measuredMillis = execution.turns.nowMillis();
        measuredStateBytes = execution.builder.lastState().length;
        otherBytes = loadedBytes + measuredStateBytes + execution.operations.unsentBytes();
        for (Invocation call : execution.invocations().unfinished()) {
            RestingCall resting = call.resting();
            otherBytes += resting == null ? 0 : resting.sizeBytes();
        }
        onChange.run();
    }
}
