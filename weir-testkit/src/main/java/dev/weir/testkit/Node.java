package dev.weir.testkit;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.engine.agent.Observer;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.store.Store;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** One engine after another on the same disk. Confined to the loop, but for {@link #request}. */
final class Node {
    private final TestPlatform platform;
    private final Disk disk;
    private final Limits limits;
    private final List<AgentType> types;
    private final Observer observer;
    private final Runnable onPlannedCrash;
    private @Nullable Engine engine;

    Node(
            TestPlatform platform,
            Disk disk,
            Limits limits,
            List<AgentType> types,
            Observer observer,
            Runnable onPlannedCrash) {
        this.platform = platform;
        this.disk = disk;
        this.limits = limits;
        this.types = types;
        this.observer = observer;
        this.onPlannedCrash = onPlannedCrash;
    }

    /** Kills the engine, if one is running, and starts another. */
    void restart() {
        kill();
        Store store = disk.mount(() -> {
            restart();
            onPlannedCrash.run();
        });
        platform.clock.forgetEngine(() -> requireNonNull(engine).nextDueMillis());
        engine = Engine.start(store, platform, limits, Catalog.of(types), observer);
    }

    void kill() {
        disk.unmount();
        if (engine != null) {
            engine.close();
            engine = null;
        }
    }

    /** Makes a request, and makes it again after every crash that it meets. So it has to be idempotent. */
    <T> CompletableFuture<T> request(Function<Engine, CompletableFuture<T>> request) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        attempt(request, answer);
        return answer;
    }

    private <T> void attempt(Function<Engine, CompletableFuture<T>> request, CompletableFuture<T> answer) {
        platform.loop.post(() -> {
            Engine asked = engine;
            if (asked == null) {
                answer.completeExceptionally(new CancellationException("The test is over"));
                return;
            }
            Futures.onOutcome(
                    request.apply(asked),
                    (value, failure) -> platform.loop.post(() -> {
                        if (value != null) {
                            answer.complete(value);
                        } else if (!asked.equals(engine) && isUnavailable(failure)) {
                            attempt(request, answer);
                        } else {
                            answer.completeExceptionally(failure);
                        }
                    }));
        });
    }

    private static boolean isUnavailable(@Nullable Throwable failure) {
        return failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.UNAVAILABLE;
    }
}
