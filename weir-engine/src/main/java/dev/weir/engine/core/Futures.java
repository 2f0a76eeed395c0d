package dev.weir.engine.core;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Callbacks on futures that neither wrap nor swallow exceptions. */
public final class Futures {
    private static final Logger LOG = LoggerFactory.getLogger(Futures.class);

    private Futures() {}

    /** Calls back with the value or with the original failure. */
    public static <T extends @Nullable Object> void onOutcome(
            CompletableFuture<T> future, BiConsumer<@Nullable T, @Nullable Throwable> callback) {
        var _ = future.whenComplete((value, failure) -> {
            try {
                callback.accept(value, unwrap(failure));
            } catch (RuntimeException | Error e) {
                LOG.error("A callback failed", e);
            }
        });
    }

    private static @Nullable Throwable unwrap(@Nullable Throwable failure) {
        return failure instanceof CompletionException wrapper ? wrapper.getCause() : failure;
    }
}
