package dev.weir.engine.execution;

import dev.weir.engine.journal.Entry;
import org.jspecify.annotations.Nullable;

/** The calls that wait for an agent. */
@FunctionalInterface
public interface CallSource {
    /** Removes and returns the oldest, if any. Called under the partition's lock. */
    Entry.@Nullable Invoked take();
}
