package dev.weir.engine.core;

import java.lang.ref.SoftReference;

/** Counts the times that the JVM has cleared its soft references, as it does before it gives up on an allocation. Thread-safe. */
final class HeapShortages {
    private volatile SoftReference<Object> sentinel = new SoftReference<>(new Object());
    private volatile long count;

    /** Has to be called at an interval, since the JVM also clears what has not been used for a while. */
    long count() {
        if (sentinel.get() == null) {
            renew();
        }
        return count;
    }

    private synchronized void renew() {
        if (sentinel.refersTo(null)) {
            count = count + 1;
            sentinel = new SoftReference<>(new Object());
        }
    }
}
