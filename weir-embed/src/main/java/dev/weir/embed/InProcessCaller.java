package dev.weir.embed;

import dev.weir.api.AgentCallException;
import dev.weir.engine.Engine;
import dev.weir.engine.caller.Caller;
import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Refusal;
import java.time.Duration;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The program's calls to one engine, in real time. Like the Java client, it bears with a store that is away for a while. */
final class InProcessCaller implements Caller, AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(InProcessCaller.class);
    private static final int INPUT_WINDOW_BYTES = 1 << 20;
    private static final Backoff BACKOFF = new Backoff(50, 1000);
    private static final long SERVED_NANOS = TimeUnit.SECONDS.toNanos(5);
    private static final long FAREWELL_SECONDS = 5;

    private final Engine engine;
    private final Duration retryFor;
    private final ScheduledExecutorService retries = new ScheduledThreadPoolExecutor(
            1, Thread.ofPlatform().name("weir-retry").daemon().factory());
    private final Set<Runnable> waits = ConcurrentHashMap.newKeySet();
    private final Set<Supplier<CompletableFuture<?>>> open = ConcurrentHashMap.newKeySet();
    private volatile boolean closed;

    /** Why the engine has stopped by itself, if it has. */
    private volatile @Nullable String stopped;

    InProcessCaller(Engine engine, Duration retryFor) {
        this.engine = engine;
        this.retryFor = retryFor;
    }

    @Override
    public <T> CompletableFuture<T> request(Function<Engine, CompletableFuture<T>> request) {
        CompletableFuture<T> answer = new CompletableFuture<>();
        Runnable end = () -> answer.completeExceptionally(closure());
        waits.add(end);
        Futures.onOutcome(answer, (_, _) -> waits.remove(end));
        attempt(request, answer, null, 0);
        return answer;
    }

    /** @param deadline when to give up, in {@link System#nanoTime}, or null if nothing has failed yet */
    private <T> void attempt(
            Function<Engine, CompletableFuture<T>> request,
            CompletableFuture<T> answer,
            @Nullable Long deadline,
            int failures) {
        if (closed || answer.isDone()) {
            answer.completeExceptionally(closure());
            return;
        }
        long askedAt = System.nanoTime();
        CompletableFuture<T> asked = request.apply(engine);
        Futures.onOutcome(answer, (_, _) -> asked.cancel(false));
        Futures.onOutcome(asked, (value, failure) -> {
            long now = System.nanoTime();
            // A request that the engine has held for long was being served, so its trouble is a new one.
            long giveUpAt = deadline == null || now - askedAt > SERVED_NANOS ? now + retryFor.toNanos() : deadline;
            if (value != null) {
                answer.complete(value);
            } else if (isPassing(failure) && giveUpAt - now > 0) {
                retryLater(failures + 1, () -> attempt(request, answer, giveUpAt, failures + 1));
            } else {
                answer.completeExceptionally(failure);
            }
        });
    }

    private void retryLater(int failures, Runnable attempt) {
        try {
            var _ = retries.schedule(
                    attempt,
                    BACKOFF.pauseMillis(failures, ThreadLocalRandom.current().nextLong()),
                    TimeUnit.MILLISECONDS);
        } catch (RejectedExecutionException _) {
            attempt.run();
        }
    }

    private static boolean isPassing(@Nullable Throwable failure) {
        return failure instanceof Refusal refusal
                && (refusal.reason() == Refusal.Reason.UNAVAILABLE || refusal.reason() == Refusal.Reason.TOO_MANY);
    }

    private RuntimeException closure() {
        String reason = stopped;
        return reason == null ? new CancellationException("Weir was closed") : new IllegalStateException(reason);
    }

    @Override
    public void execute(Runnable job) {
        job.run();
    }

    @Override
    public <T> T await(CompletableFuture<T> answer, String what) {
        try {
            return answer.get();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
            throw new CancellationException("Interrupted while waiting for " + what);
        } catch (CancellationException _) {
            throw new CancellationException((closed ? "Weir was closed" : "Cancelled") + " while waiting for " + what);
        } catch (ExecutionException e) {
            throw failureOf(e.getCause(), what);
        }
    }

    private RuntimeException failureOf(@Nullable Throwable cause, String what) {
        if (stopped != null) {
            return new AgentCallException(
                    AgentCallException.Reason.FAILED,
                    "Waited in vain for " + what + ", and the call may still run after the next start. " + stopped);
        }
        if (cause instanceof CancellationException) {
            return new CancellationException("Weir was closed while waiting for " + what);
        }
        if (cause instanceof Refusal refusal) {
            return isPassing(refusal)
                    ? new AgentCallException(
                            AgentCallException.Reason.TIMED_OUT,
                            "Waited " + retryFor.toSeconds() + " s in vain for " + what
                                    + ", and the call may still run. " + refusal.getMessage())
                    : new AgentCallException(AgentCallException.Reason.REFUSED, String.valueOf(refusal.getMessage()));
        }
        AgentCallException failure =
                new AgentCallException(AgentCallException.Reason.FAILED, "Weir failed while waiting for " + what);
        failure.initCause(cause);
        return failure;
    }

    @Override
    public String newKey() {
        return UUID.randomUUID().toString();
    }

    @Override
    public long nowMillis() {
        return System.currentTimeMillis();
    }

    @Override
    public InputThread newInputThread() {
        return new Input();
    }

    @Override
    public int inputWindowBytes() {
        return INPUT_WINDOW_BYTES;
    }

    @Override
    public Runnable opened(Supplier<CompletableFuture<?>> cancel) {
        open.add(cancel);
        return () -> open.remove(cancel);
    }

    @Override
    public void inputFailed(String why, Error error) {
        LOG.error(why, error);
    }

    /** Ends every wait without the engine's help. Each gets a thread, since it may go on to a lock that is never released. */
    void abandon(String reason) {
        stopped = reason;
        closed = true;
        retries.shutdownNow();
        waits.forEach(Thread::startVirtualThread);
    }

    /** Cancels the open streams, which no later run could resume, and ends every wait. The engine has to be running. */
    @Override
    public void close() {
        if (closed) {
            return;
        }
        CompletableFuture<?>[] cancels = open.stream().map(Supplier::get).toArray(CompletableFuture<?>[]::new);
        CompletableFuture.allOf(cancels)
                .orTimeout(FAREWELL_SECONDS, TimeUnit.SECONDS)
                .exceptionally(failure -> {
                    LOG.warn("Some streams of in-process calls could not be cancelled, and stay open", failure);
                    return null;
                })
                .join();
        closed = true;
        retries.shutdownNow();
        waits.forEach(Runnable::run);
    }

    /** A virtual thread, since interrupting one also ends a read from a socket. */
    private static final class Input implements InputThread {
        private final Thread.Builder threads = Thread.ofVirtual().name("weir-input");
        private @Nullable Thread thread;
        private boolean cancelled;

        @Override
        public synchronized void start(Runnable body) {
            thread = threads.start(body);
            if (cancelled) {
                thread.interrupt();
            }
        }

        @Override
        public synchronized void cancel() {
            cancelled = true;
            if (thread != null) {
                thread.interrupt();
            }
        }
    }
}
