package dev.weir.engine.port;

import dev.weir.engine.journal.Entry;
import org.jspecify.annotations.Nullable;

/** Something that may have an event for the agent. They are asked in the order in which they spoke up. */
@FunctionalInterface
public interface EventSource {
    /** Returns the event, or null if there is none after all. May throw {@link NotReady}. */
    Entry.@Nullable Event event();
}
