package dev.weir.cluster.holding;

import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.Futures;
import dev.weir.store.StoreException;
import java.time.Duration;
import java.util.Objects;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Does a job on a thread of its own, at an interval and whenever it is woken. A job that fails in any way is tried again. */
public final class Loop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);

    /** Lets what wakes it in a burst be dealt with at once. */
    private static final Duration PAUSE_MIN = Duration.ofMillis(10);

    /** Leaves several tries within a lease. */
    private static final Backoff BACKOFF = new Backoff(100, 1000);

    private final Semaphore wakes = new Semaphore(0);
    private final Thread thread;
    private volatile boolean closed;

    /** @param task what the job does, to follow "Cannot" in the log */
    public Loop(String task, Duration interval, Runnable job) {
        thread = Thread.ofPlatform().name("weir: " + task).daemon().unstarted(() -> run(task, interval, job));
        thread.setContextClassLoader(Loop.class.getClassLoader());
    }

    public void start() {
        thread.start();
    }

    public void wake() {
        if (wakes.availablePermits() == 0) {
            wakes.release();
        }
    }

    private void run(String task, Duration interval, Runnable job) {
        int failures = 0;
        while (!closed) {
            try {
                job.run();
                failures = 0;
            } catch (RuntimeException | Error e) {
                // An outage is one line, not three a second.
                if (failures++ == 0 && !closed) {
                    report(task, e);
                }
            }
            try {
                if (failures > 0) {
                    Thread.sleep(BACKOFF.pauseMillis(
                            failures, ThreadLocalRandom.current().nextLong()));
                } else {
                    Thread.sleep(PAUSE_MIN);
                    var _ = wakes.tryAcquire(interval.toMillis(), TimeUnit.MILLISECONDS);
                }
            } catch (InterruptedException _) {
                return;
            } catch (OutOfMemoryError _) {
                // Even waiting takes memory.
            }
        }
    }

    private static void report(String task, Throwable failure) {
        try {
            Throwable cause = Objects.requireNonNullElse(Futures.unwrap(failure), failure);
            LOG.warn("Cannot {}: {}", task, cause.getMessage(), cause instanceof StoreException ? null : cause);
        } catch (RuntimeException | Error _) {
            // What failed the job can fail its report too, and the thread has to go on.
        }
    }

    /** Lets a job that is running end by itself. */
    @Override
    public void close() {
        closed = true;
        wake();
    }
}
