package dev.weir.engine.port;

import dev.weir.engine.core.NotReady;
import dev.weir.engine.journal.Entry;
import java.util.LinkedHashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sources that have spoken up and have yet to be asked for their events, oldest first. Guarded by the partition's lock. */
public final class EventSources {
    private final Set<EventSource> waiting = new LinkedHashSet<>();

    /** Has the source asked for an event, after those that spoke up earlier, and not before the replay is over. */
    public void add(EventSource source) {
        waiting.add(source);
    }

    public void remove(EventSource source) {
        waiting.remove(source);
    }

    public boolean has(EventSource.Work work) {
        return oldest(Set.of(work)) != null;
    }

    /** Returns the next event that the boundary admits, if any. May throw {@link NotReady}, and then asks that source again. */
    Entry.@Nullable Event next(TurnBoundary boundary) {
        // A source without an event may have been all that kept new work back, so the boundary is asked each time.
        for (EventSource source; (source = oldest(boundary.admittedWork())) != null; ) {
            Entry.Event event = source.event();
            waiting.remove(source);
            if (event != null) {
                return event;
            }
        }
        return null;
    }

    private @Nullable EventSource oldest(Set<EventSource.Work> admitted) {
        for (EventSource source : waiting) {
            if (admitted.contains(source.work())) {
                return source;
            }
        }
        return null;
    }
}
