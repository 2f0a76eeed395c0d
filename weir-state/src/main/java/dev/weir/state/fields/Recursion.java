package dev.weir.state.fields;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Lets one walk of a graph go deeper than a thread's stack: every so many levels it goes on in a new virtual thread, for
 * which the one before waits. So only one thread at a time touches the walk's state.
 */
final class Recursion {
    /** A level takes up to a kilobyte of memory while it is read. */
    static final int DEPTH_MAX = 200_000;

    /** Leaves most of a stack to the application's constructors and {@code hashCode}. */
    private static final int LEVELS_PER_THREAD = 128;

    private int depth;

    int depth() {
        return depth;
    }

    <T> T descend(Supplier<T> level) {
        try {
            return ++depth % LEVELS_PER_THREAD != 0 ? level.get() : onNewStack(level);
        } finally {
            depth--;
        }
    }

    private static <T> T onNewStack(Supplier<T> level) {
        try {
            return CompletableFuture.supplyAsync(level, Thread::startVirtualThread)
                    .join();
        } catch (CompletionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException thrown ? thrown : e;
        }
    }
}
