package dev.weir.engine.peer;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.protocol.streams.Ending;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Work that one run has asked for, done outside its partition's lock. It ends with that run at the latest, whose
 * successor asks again. Thread-safe.
 */
final class RetryLoop {
    private static final Logger LOG = LoggerFactory.getLogger(RetryLoop.class);
    private static final Backoff BACKOFF = new Backoff(250, 5000);

    /** How a call ends for its caller when the other agent has it no more. */
    static final Ending GONE =
            Ending.failed(Ending.PRODUCER_ERROR, "the other agent was deleted, or has removed the call");

    private final Partition sender;
    private final Set<Runnable> onStop = new LinkedHashSet<>();
    private volatile boolean stopped;

    /** Since a request last succeeded. */
    private final AtomicInteger failures = new AtomicInteger();

    RetryLoop(Partition sender) {
        this.sender = sender;
    }

    boolean isStopped() {
        return stopped;
    }

    /** Whether it has stopped, or another run of the sender may have taken over. */
    boolean isOver() {
        return stopped || !sender.isOpen();
    }

    /** Whether the same request will be refused for ever. */
    static boolean isFinal(Throwable failure) {
        return failure instanceof Refusal refusal
                && switch (refusal.reason()) {
                    case UNAVAILABLE, TOO_MANY, PAUSED -> false;
                    default -> true;
                };
    }

    static boolean isGone(Throwable failure) {
        return Futures.unwrap(failure) instanceof Refusal refusal && refusal.reason() == Refusal.Reason.GONE;
    }

    /** Goes on in the background once all that the sender has changed is durable. Called under the sender's lock. */
    void whenDurable(Runnable next) {
        then(sender.durableLocked(), _ -> next.run(), _ -> {});
    }

    /** Makes a request until it succeeds. */
    <T> void insist(Supplier<CompletableFuture<T>> request, Consumer<T> next) {
        then(request.get(), next, failure -> retry(failure, () -> insist(request, next)));
    }

    <T> void then(CompletableFuture<T> future, Consumer<T> next, Consumer<Throwable> onFailure) {
        sender.onOutcome(
                future,
                (value, failure) -> sender.runInBackground(() -> {
                    if (stopped) {
                        return;
                    }
                    if (value != null) {
                        failures.set(0);
                        next.accept(value);
                    } else {
                        onFailure.accept(requireNonNull(failure));
                    }
                }));
    }

    /** Like {@link #then}, in the background already. It saves a hop, so it must not be a step of a loop. */
    <T> void thenAtOnce(CompletableFuture<T> future, Consumer<T> next, Consumer<Throwable> onFailure) {
        if (future.state() != Future.State.SUCCESS) {
            then(future, next, onFailure);
        } else if (!stopped) {
            failures.set(0);
            next.accept(future.resultNow());
        }
    }

    void retry(Throwable failure, Runnable again) {
        if (!(failure instanceof Refusal)) {
            LOG.warn("A message between agents failed and will be sent again", failure);
        }

        sender.schedule(
                BACKOFF.pauseMillis(
                        failures.incrementAndGet(), sender.platform().randomLong()),
                () -> sender.runInBackground(() -> {
                    if (!stopped) {
                        again.run();
                    }
                }));
    }

    /** Has something let go of when the errand stops, at once if it has. The result lets go of it earlier. */
    Runnable hold(Runnable release) {
        synchronized (this) {
            if (!stopped) {
                onStop.add(release);
                return () -> {
                    synchronized (this) {
                        onStop.remove(release);
                    }
                    release.run();
                };
            }
        }
        release.run();
        return release;
    }

    /** The same, unless a future is done by then. */
    void holdUntil(CompletableFuture<?> over, Runnable release) {
        var _ = hold(release);
        Futures.onOutcome(over, (_, _) -> {
            synchronized (this) {
                onStop.remove(release);
            }
        });
    }

    /** Cancels a wait if the errand stops first. */
    <T> CompletableFuture<T> whileWanted(CompletableFuture<T> wait) {
        holdUntil(wait, () -> wait.cancel(false));
        return wait;
    }

    /** Calls the sender back under its lock, unless it has stopped the errand. */
    void report(Runnable callback) {
        sender.operate(() -> {
            if (!stopped) {
                callback.run();
            }
        });
    }

    /** Called under the sender's lock, so it takes no other partition's. */
    synchronized void stop() {
        stopped = true;
        onStop.forEach(sender::runInBackground);
        onStop.clear();
    }
}
