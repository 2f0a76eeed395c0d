package dev.weir.external;

import dev.weir.api.DurableStreamException;
import dev.weir.api.Retry;
import java.time.Duration;
import java.util.concurrent.ThreadLocalRandom;

/** Counts failures in a row, and decides on the wait before the next attempt. */
final class Budget {
    /** For the effects themselves: a crash says nothing about the other server, so it costs no attempt. */
    static final Retry AFTER_CRASHES = Retry.attempts(Integer.MAX_VALUE)
            .backoff(Duration.ofMillis(100), Duration.ofSeconds(1))
            .when(_ -> false);

    /** A server must not be able to hold an agent for as long as it likes. */
    private static final Duration RETRY_AFTER_MAX = Duration.ofMinutes(10);

    private final Retry retry;
    private final String activity;
    private int failures;

    /** {@code activity} is such as "Reading URL". */
    Budget(Retry retry, String activity) {
        this.retry = retry;
        this.activity = activity;
    }

    /** Returns the wait before the next attempt, or throws if there is to be none. */
    Duration charge(Failure failure) {
        failures++;
        String failed = activity + " failed" + (failures == 1 ? "" : " after " + failures + " attempts");
        DurableStreamException exception = failure.toException(failed);
        if (!failure.isTransient() || failures >= retry.maxAttempts() || !retry.covers(exception)) {
            throw exception;
        }
        Duration asked = failure.retryAfter().orElse(Duration.ZERO);
        if (asked.compareTo(RETRY_AFTER_MAX) > 0) {
            throw failure.toException(failed + ", and a Retry-After of " + asked.toSeconds() + " seconds is too long");
        }
        Duration backoff = withJitter(retry.delayAfter(failures));
        return asked.compareTo(backoff) > 0 ? asked : backoff;
    }

    /** A timer's due time is journaled and its duration is not compared, so a replay need not draw the same. */
    private static Duration withJitter(Duration delay) {
        return delay.minus(
                delay.dividedBy(1000).multipliedBy(ThreadLocalRandom.current().nextInt(251)));
    }

    void refill() {
        failures = 0;
    }
}
