package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Effect;
import dev.weir.api.RefusedException;
import dev.weir.api.Retry;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.StackHeadroom;
import dev.weir.engine.core.Tracer;
import dev.weir.engine.task.Runaway;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One run of an effect's action, on a thread of its own. Guarded by the partition's lock. */
final class Attempt implements Effect.Context {
    private static final Logger LOG = LoggerFactory.getLogger(Attempt.class);

    /** How long an action that nobody waits for any more may take to end. */
    private static final long STOP_MILLIS = 30_000;

    private final EffectOperation effect;
    private final Partition partition;
    private final String key;
    private final int number;
    private final Retry retry;
    private final List<AutoCloseable> resources = new ArrayList<>(0);
    private @Nullable Runnable interrupt;

    /** Set while the action runs. */
    private volatile @Nullable Thread thread;

    private @Nullable Outcome outcome;
    private Tracer.@Nullable Span span;
    private long progressMillis;

    /** Whether nothing that the action does counts any more. */
    private boolean over;

    private boolean interrupted;
    private boolean abandoned;

    sealed interface Outcome {}

    record Success(byte[] value) implements Outcome {}

    record Failure(RecordedFailure recorded, boolean mayRetry) implements Outcome {}

    /** A result or an item that cannot be recorded. Another attempt would only do the work again in vain. */
    static final class Unfit extends RuntimeException {
        Unfit(RuntimeException cause) {
            super(cause);
        }
    }

    Attempt(EffectOperation effect, String key, int number, Retry retry) {
        this.effect = effect;
        this.partition = effect.turns.partition();
        this.key = key;
        this.number = number;
        this.retry = retry;
        progressed();
    }

    @Override
    public String idempotencyKey() {
        return key;
    }

    @Override
    public int attempt() {
        return number;
    }

    @Override
    public void onCancel(AutoCloseable resource) {
        StackHeadroom.require();
        requireNonNull(resource);
        partition.locked(() -> {
            if (interrupted) {
                close(resource);
            } else {
                resources.add(resource);
            }
        });
    }

    @Nullable
    Outcome outcome() {
        return outcome;
    }

    long progressMillis() {
        return progressMillis;
    }

    void progressed() {
        progressMillis = partition.platform().nowMillis();
    }

    boolean isWanted() {
        return !over;
    }

    void requireWanted() {
        if (over) {
            throw new CancellationException("This attempt of " + effect + " is over, so it takes no more items");
        }
    }

    void startWhenDurable() {
        // The future may be done already, or be completed by the commit thread, which should not wait for the lock.
        partition.whenOver(
                new NotReady(partition.durableLocked()),
                failure -> partition.locked(() -> {
                    if (failure == null && !over && partition.isLeased()) {
                        progressed();
                        span = effect.activity().startEffect(effect.target, number);
                        interrupt = start(this::run);
                    }
                }));
    }

    private Runnable start(Runnable body) {
        return partition.lockedGet(() -> partition.platform().startEffectThread(() -> {
            Thread.currentThread().setContextClassLoader(effect.self.classLoader());
            try {
                body.run();
            } catch (Error e) {
                stopAgent(e);
            }
        }));
    }

    private void run() {
        effect.activity().logContext(false).adoptThread();
        if (span != null) {
            span.adoptThread();
        }
        thread = Thread.currentThread();
        byte[] value;
        try {
            value = effect.work(this);
        } catch (Throwable e) {
            if (claimOutcome()) {
                fail(e);
            }
            return;
        } finally {
            thread = null;
        }
        if (claimOutcome()) {
            end(new Success(value));
        }
    }

    /** The attempt then counts as interrupted, as it would after a crash. */
    void stopAgent(Throwable cause) {
        effect.turns
                .halt()
                .by(
                        Runaway.lacksMemory(cause)
                                ? Runaway.outOfMemory(effect.activity().call(), cause)
                                : cause);
    }

    @Nullable
    Thread thread() {
        return thread;
    }

    /** Whether the action has asked the JVM to exit, in a way that instrumenting could not refuse. */
    boolean isEndingProcess() {
        Thread running = thread;
        return running != null
                && Arrays.stream(running.getStackTrace())
                        .anyMatch(frame -> frame.getClassName().equals(Runtime.class.getName())
                                && frame.getMethodName().equals("exit"));
    }

    private boolean claimOutcome() {
        synchronized (partition) {
            boolean first = !over;
            over = true;
            return first;
        }
    }

    /** Fails the attempt although its action is still running. */
    void breakOff(RuntimeException failure) {
        if (claimOutcome()) {
            interruptAction();
            // The retry policy and the exception are the application's code, which must not run under the lock.
            start(() -> fail(failure));
        }
    }

    private void fail(Throwable thrown) {
        if (Runaway.lacksMemory(thrown)) {
            stopAgent(thrown);
            return;
        }
        Throwable failure = thrown instanceof Unfit ? requireNonNull(thrown.getCause()) : thrown;
        boolean refused = failure instanceof RefusedException;
        boolean mayRetry = !refused && !(thrown instanceof Unfit) && failure instanceof Exception e && isCovered(e);
        RecordedFailure recorded = RecordedFailure.of(failure, effect.self.classLoader(), effect.redactor);
        if (!refused) {
            // Only here are the stack and the causes known.
            LOG.warn(
                    "{}: attempt {} of {} failed: {}",
                    effect.turns.agentName(),
                    number,
                    effect,
                    effect.redactor.stackTraceOf(failure));
        }
        end(new Failure(recorded, mayRetry));
    }

    private boolean isCovered(Exception failure) {
        try {
            return retry.covers(failure);
        } catch (Throwable e) {
            failure.addSuppressed(new IllegalStateException("The test of Retry.when threw " + e));
            return false;
        }
    }

    private void end(Outcome how) {
        partition.operate(() -> {
            endSpan(how instanceof Failure failure ? failure.recorded().type() : null);
            if (!abandoned) {
                outcome = how;
                effect.turns.loop().announce(effect);
            }
        });
    }

    /** Interrupts the action if it is running, and ignores whatever comes of it. */
    void cancel() {
        abandoned = true;
        endSpan("cancelled");
        if (claimOutcome()) {
            interruptAction();
        }
    }

    private void endSpan(@Nullable String problem) {
        if (span != null) {
            span.end(problem);
        }
    }

    private void interruptAction() {
        interrupted = true;
        Thread running = thread;
        if (running != null) {
            partition.platform().reclaim(running, STOP_MILLIS);
        }
        if (interrupt != null) {
            // An interrupt closes channels, on the thread that gives it.
            start(interrupt);
        }
        resources.forEach(this::close);
        resources.clear();
    }

    private void close(AutoCloseable resource) {
        // Closing may block, and one resource must not keep another open.
        start(() -> {
            try {
                resource.close();
            } catch (Exception e) {
                LOG.warn(
                        "{}: closing a resource of {} failed: {}",
                        effect.turns.agentName(),
                        effect,
                        effect.redactor.stackTraceOf(e));
            }
        });
    }
}
