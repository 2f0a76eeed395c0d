package dev.weir.api.internal;

import dev.weir.api.Emitter;
import org.jspecify.annotations.Nullable;

/** Where a stream's items come from. It has one reader, and closing it twice is harmless. */
public interface Source<T> extends AutoCloseable {
    /** Waits for the next item. Returns null at completion, and again on every later call. */
    @Nullable
    T next();

    /** Passes on every remaining item. */
    default void drainTo(Emitter<T> out) {
        for (T item = next(); item != null; item = next()) {
            out.emit(item);
        }
    }

    @Override
    void close();
}
