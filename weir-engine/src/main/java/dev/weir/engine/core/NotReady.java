package dev.weir.engine.core;

import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Thrown by an operation that needs something which is not in memory yet, before it has changed anything. Whoever
 * runs the operation releases the partition's lock and runs it again from the start once the wait is over. That is how
 * operations read like blocking code although no lock is ever held across I/O.
 */
public final class NotReady extends RuntimeException {
    private final CompletableFuture<?> until;

    public NotReady(CompletableFuture<?> until) {
        super(null, null, false, false);
        this.until = until;
    }

    /** Returns one that is never over, to make a dry run stand still. */
    public static NotReady forGood() {
        return new NotReady(new CompletableFuture<>());
    }

    public CompletableFuture<?> until() {
        return until;
    }

    /** Calls back, with the failure if there is one. The thread may hold a lock, so the callback only hands off. */
    public void whenOver(Consumer<@Nullable Throwable> callback) {
        Futures.onOutcome(until, (_, failure) -> callback.accept(failure));
    }
}
