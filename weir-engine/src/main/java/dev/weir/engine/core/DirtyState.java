package dev.weir.engine.core;

import dev.weir.store.Batch;
import java.util.List;

/**
 * State in memory that runs ahead of the store. It is asked for its changes only when a commit begins, so a thousand
 * changes between two commits cost one write. Guarded by its partition's lock.
 */
public abstract class DirtyState {
    /** Whether it has changes that no commit has taken yet. */
    boolean unsealed;

    /** Whether the commit in progress holds changes of it. */
    boolean committing;

    /** Adds everything that changed since the last call. */
    protected abstract void seal(Batch batch);

    /** Learns that what it last sealed is durable, and may add callbacks to be run outside the lock. */
    protected void committed(List<Runnable> callbacks) {}

    /** Whether the store has all of it, so that it may leave memory. */
    public final boolean isDurable() {
        return !unsealed && !committing;
    }
}
