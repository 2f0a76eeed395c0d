package dev.weir.engine.retention;

import dev.weir.engine.core.Partition;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Strings together changes under a partition's lock and the reads of the store between them. */
final class Steps {
    private Steps() {}

    /** Makes a change, and goes on in the background once that is durable. */
    static <T> CompletableFuture<Boolean> then(
            Partition partition, Supplier<T> change, Supplier<CompletableFuture<Boolean>> next) {
        return partition
                .submit(() -> {
                    partition.requireRoomLocked();
                    return change.get();
                })
                .thenComposeAsync(_ -> next.get(), partition.platform()::runInBackground);
    }

    /** Runs one step after another in the background, until there is none. Any number of them takes the same memory. */
    static CompletableFuture<Boolean> repeat(Partition partition, Supplier<@Nullable CompletableFuture<?>> step) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        goOn(partition, CompletableFuture.completedFuture(true), step, done);
        return done;
    }

    private static void goOn(
            Partition partition,
            CompletableFuture<?> before,
            Supplier<@Nullable CompletableFuture<?>> step,
            CompletableFuture<Boolean> done) {
        var _ = before.thenRunAsync(
                        () -> {
                            CompletableFuture<?> next = step.get();
                            if (next == null) {
                                done.complete(true);
                            } else {
                                goOn(partition, next, step, done);
                            }
                        },
                        partition.platform()::runInBackground)
                .whenComplete((_, failure) -> {
                    if (failure != null) {
                        done.completeExceptionally(failure);
                    }
                });
    }
}
