package dev.weir.api;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.EffectOptions;
import dev.weir.api.internal.Host;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Random;
import java.util.UUID;

/**
 * An agent's way to the outside world: effects, time and chance. What each call gives is journaled, so a replay gets
 * the same. All methods but {@link #effect} work only in an agent's constructor, methods and producers.
 */
public final class Durable {
    private Durable() {}

    /** Describes an effect, to give it options, start it without waiting, or stream from it. Replay compares names. */
    public static Effect effect(String name) {
        return new Effect(new EffectOptions(name, null, EffectOptions.DEFAULT_TIMEOUT, false));
    }

    /** Runs an effect with the default options; see {@link Effect#run(Class, Effect.Action)}. */
    public static <T, E extends Exception> T run(String name, Class<T> type, Effect.Action<T, E> action) throws E {
        return effect(name).run(type, action);
    }

    /** Runs an effect that has no result, with the default options. */
    public static <E extends Exception> void run(String name, Effect.VoidAction<E> action) throws E {
        effect(name).run(action);
    }

    /** Returns the time, to the millisecond. */
    public static Instant now() {
        return Host.agent().now();
    }

    /** Returns a new generator with a journaled seed. It is not fit for secrets. */
    public static Random random() {
        return new Random(randomUuid().getLeastSignificantBits());
    }

    /** Returns a version 4 UUID from a secure source. */
    public static UUID randomUuid() {
        return Host.agent().randomUuid();
    }

    /** Waits, while the agent's other tasks run. The time counts on while the server is down. */
    public static void sleep(Duration duration) {
        timer(duration).await();
    }

    /** Starts a timer, such as a time limit for {@link #first}. */
    public static Pending<Unit> timer(Duration duration) {
        return Host.agent().startTimer(duration);
    }

    /** Waits for all and returns their results in order. The first to fail throws, and the others go on. */
    public static <T> List<T> all(List<? extends Pending<? extends T>> pending) {
        if (!pending.isEmpty()) {
            Host.agent().awaitAll(pending);
        }
        return pending.stream().<T>map(Pending::await).toList();
    }

    /** Waits until one is done, be it by failing, and returns the one that was done first. The others go on. */
    public static <P extends Pending<?>> P first(List<P> pending) {
        if (pending.isEmpty()) {
            throw new IllegalArgumentException("first needs at least one thing to wait for");
        }
        return pending.get(Host.agent().awaitFirst(pending));
    }

    /**
     * Guards a change of code that would alter an agent's steps. It is false while a replay is in a past that ran without
     * this guard, and true from then on. Keep the old branch for as long as an agent may replay that past.
     */
    public static boolean isPatched(String change) {
        return Host.agent().isPatched(requireNonNull(change));
    }

    /** Returns the agent's configuration as it is now. The type is the record {@code Config} in its interface. */
    public static <C extends Record> C config(Class<C> type) {
        return type.cast(Host.agent().config(type));
    }
}
