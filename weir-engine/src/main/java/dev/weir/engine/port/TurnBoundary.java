package dev.weir.engine.port;

import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What happens between two turns of a live agent. Called under the lock. */
public interface TurnBoundary {
    /** Whether a checkpoint is likely to follow this turn, which should then be in the commit of the turn's outputs. */
    boolean expectsCheckpoint();

    /** Returns work that has to run outside the lock before the next event, on a thread of the agent, or null. */
    @Nullable
    Runnable pendingWork();

    /** Returns the kinds of work that the next event may do. The sources of others keep their place. */
    Set<EventSource.Work> admittedWork();
}
