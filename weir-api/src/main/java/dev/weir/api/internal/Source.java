package dev.weir.api.internal;

import dev.weir.api.Emitter;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Where a stream's items come from. It has one reader, and closing it twice is harmless. */
public interface Source<T> extends AutoCloseable {
    /** Waits for the next item. Returns null at completion, and again on every later call. */
    @Nullable
    T next();

    /** Passes on every remaining item. */
    default void drainTo(Emitter<T> out) {
        while (passNext(out)) {}
    }

    /** A method of its own, since a variable of the loop would keep the last item in memory while the next is awaited. */
    private boolean passNext(Emitter<T> out) {
        T item = next();
        if (item != null) {
            out.emit(item);
        }
        return item != null;
    }

    @Override
    void close();

    /** Returns the source that this one reads, or null, and tells what else it holds while it waits for that one. */
    default @Nullable Source<?> upstream(Inspector inspector) {
        return null;
    }

    /** A source that the runtime feeds from a stored stream, and can put back at any position. */
    interface Stored {}

    /** Learns what a chain of sources holds between two items, which decides whether its task can be rebuilt there. */
    interface Inspector {
        /** The application's code, with whatever it has captured. */
        default void function(Object function) {}

        /** A loop in a producer, by the frames from the loop out to the producer. */
        default void loop(List<StackWalker.StackFrame> frames) {}

        default void carried(Carried value) {}

        /** Where a task waits while another reads for it. */
        default void signal(Host.Signal signal) {}

        /** Something that cannot be rebuilt, with the fix. */
        default void obstacle(String why) {}
    }
}
