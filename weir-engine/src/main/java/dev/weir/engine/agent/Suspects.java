package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Platform;
import dev.weir.engine.task.Runaway;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * What a node knows against its agents. It is kept apart from the partitions, which lack of memory may have reloaded before
 * they could store anything. Thread-safe.
 */
public final class Suspects {
    private static final int STRIKES_MAX = 1024;

    /** An agent that was stopped longer ago starts with a clean record. */
    private static final long MEMORY_MILLIS = 600_000;

    /** How long a trial holds up the next. */
    private static final long TRIAL_MILLIS = 3000;

    private record Strike(Runaway cause, long atMillis, int count) {}

    private final Platform platform;
    private final @Nullable Duration delay;
    private final long startMillis;
    private final long process;
    private final Map<Owner, Strike> strikes = new LinkedHashMap<>();
    private @Nullable CompletableFuture<Boolean> lastTrialOver;
    private long lastStrikeMillis;

    public Suspects(Platform platform, Limits limits) {
        this.platform = platform;
        this.delay = limits.suspectDelay();
        this.startMillis = platform.nowMillis();
        this.process = platform.randomLong() | 1;
    }

    /** Tells this run of the node from any other. */
    long process() {
        return process;
    }

    /** Notes what may be another agent's doing, and convicts if it has happened often enough in the same call. */
    public synchronized void strike(Owner owner, Runaway cause) {
        Strike earlier = strikes.get(owner);
        put(
                owner,
                cause,
                earlier != null
                                && earlier.cause.call() == cause.call()
                                && platform.nowMillis() - earlier.atMillis < MEMORY_MILLIS
                        ? earlier.count + 1
                        : 1);
    }

    public synchronized void convict(Owner owner, Runaway cause) {
        put(owner, cause, cause.strikes());
    }

    private void put(Owner owner, Runaway cause, int count) {
        lastStrikeMillis = cause.isLikelyCause() ? platform.nowMillis() : lastStrikeMillis;
        // Its own cause may keep the application's classes loaded.
        strikes.put(owner, new Strike(cause.withoutCause(), platform.nowMillis(), count));
        if (strikes.size() > STRIKES_MAX) {
            strikes.remove(strikes.keySet().iterator().next());
        }
    }

    /** When an agent was last stopped as the likely cause. */
    public synchronized long lastStrikeMillis() {
        return lastStrikeMillis;
    }

    /** Returns why an agent has to be quarantined, until that is stored. */
    synchronized @Nullable Runaway conviction(Owner owner) {
        Strike strike = strikes.get(owner);
        return strike != null && strike.count >= strike.cause.strikes() ? strike.cause : null;
    }

    synchronized void forget(Owner owner) {
        strikes.remove(owner);
    }

    boolean areTried() {
        return delay != null;
    }

    /** Completes when the other agents have had a head start, and the trials before this one are over. */
    synchronized CompletableFuture<Boolean> queueTrial(CompletableFuture<Boolean> over) {
        CompletableFuture<Boolean> begun = lastTrialOver != null
                ? lastTrialOver
                : within(
                        Math.clamp(
                                startMillis + requireNonNull(delay).toMillis() - platform.nowMillis(),
                                0,
                                delay.toMillis()),
                        new CompletableFuture<>());
        lastTrialOver = begun.thenCompose(_ -> within(TRIAL_MILLIS, over.copy()));
        return begun;
    }

    private CompletableFuture<Boolean> within(long millis, CompletableFuture<Boolean> future) {
        try {
            platform.schedule(millis, () -> future.complete(true));
        } catch (Error e) {
            // No later trial may wait for this one in vain.
            future.complete(true);
        }
        return future;
    }
}
