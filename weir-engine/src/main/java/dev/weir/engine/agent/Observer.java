package dev.weir.engine.agent;

import dev.weir.engine.core.Meter;
import dev.weir.engine.core.Tracer;
import org.jspecify.annotations.Nullable;

/** Is told what becomes of agents, on any thread and outside their locks. */
@FunctionalInterface
public interface Observer extends Meter {

    void paused(String why);

    /** Returns null if nothing is traced. */
    default @Nullable Tracer tracer() {
        return null;
    }

    /** An agent is at rest, and its fields cannot be stored. */
    default void checkpointFailed(String why) {}
}
