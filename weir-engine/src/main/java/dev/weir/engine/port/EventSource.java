package dev.weir.engine.port;

import dev.weir.engine.core.NotReady;
import dev.weir.engine.journal.Entry;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Something that may have an event for the agent. They are asked in the order in which they spoke up. */
@FunctionalInterface
public interface EventSource {
    /** Returns the event, or null if there is none after all. May throw {@link NotReady}. */
    Entry.@Nullable Event event();

    /** Tells what its event would do. */
    default Work work() {
        return Work.UNDER_WAY;
    }

    enum Work {
        /** It lets something go on, or end, that keeps the agent from rest. */
        UNDER_WAY,
        /** It takes a task from its rest point. */
        NEW_ITEM,
        NEW_CALL
    }

    /** Returns a source whose events do the work that a function tells. */
    static EventSource of(Supplier<Work> work, EventSource events) {
        return new EventSource() {
            @Override
            public Entry.@Nullable Event event() {
                return events.event();
            }

            @Override
            public Work work() {
                return work.get();
            }
        };
    }
}
