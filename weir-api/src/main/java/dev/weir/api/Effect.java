package dev.weir.api;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.CheckedFailure;
import dev.weir.api.internal.EffectOptions;
import dev.weir.api.internal.Host;
import java.time.Duration;
import java.util.List;

/**
 * Work outside the agent, such as a model call or a query, whose outcome is journaled. Get one from {@link
 * Durable#effect}. It is immutable and can be used many times.
 *
 * <p>An action runs on a thread of its own while the agent's other tasks go on, and a replay skips it. So it must not
 * touch the agent's fields or streams: copy what it needs into local variables, and return what it found.
 */
public final class Effect {
    private final EffectOptions options;

    /** One attempt's view of its effect. It is thread-safe. */
    public interface Context {
        /** Returns a UUID's text that all attempts of this effect share, to hand to the other side. */
        String idempotencyKey();

        /** Returns the attempt's number, from 1, counted across restarts. */
        int attempt();

        /**
         * Has something closed if the attempt is cancelled or times out, at once if it has. The action's thread is
         * interrupted as well, which is enough for a blocking socket.
         */
        void onCancel(AutoCloseable resource);
    }

    /** What an attempt of a streaming effect emits to. It is thread-safe, so a library's callbacks may emit. */
    public interface StreamContext<T> extends Context, Emitter<T> {
        /** Returns how many items earlier attempts recorded, under {@link Recovery#resume}. Otherwise 0. */
        long recordedCount();

        /** Reads those items from the store. */
        List<T> recorded();
    }

    /** Work with a result, which is never null. */
    @FunctionalInterface
    public interface Action<T, E extends Exception> {
        T run(Context context) throws E;
    }

    /** Work without a result. */
    @FunctionalInterface
    public interface VoidAction<E extends Exception> {
        void run(Context context) throws E;
    }

    /** Work that emits items. Returning completes the stream, so it has to throw if its source broke off. */
    @FunctionalInterface
    public interface StreamAction<T> {
        void run(StreamContext<T> context) throws Exception;
    }

    Effect(EffectOptions options) {
        this.options = options;
    }

    /**
     * Sets when the action is tried again. Without it, {@code run} and {@code start} make up to 10 attempts, but only
     * after a crash; a stream that may recover makes up to 3, after any failure.
     */
    public Effect retry(Retry retry) {
        return new Effect(new EffectOptions(options.name(), requireNonNull(retry), options.timeout(), false));
    }

    /**
     * Sets how long an attempt may take or, for a stream, stay silent. It then fails with {@link
     * EffectTimeoutException}. The default is 10 minutes.
     */
    public Effect timeout(Duration timeout) {
        return new Effect(new EffectOptions(options.name(), options.retry(), timeout, false));
    }

    /**
     * Runs the action and waits for it.
     *
     * @throws E what the last attempt threw, rebuilt from its recorded type, message, fields and causes
     * @throws EffectInterruptedException if a crash interrupted the last attempt
     */
    public <T, E extends Exception> T run(Class<T> type, Action<T, E> action) throws E {
        return Effect.<T, E>outcomeOf(start(type, action));
    }

    /** Like {@link #run(Class, Action)}, for a generic type. */
    public <T, E extends Exception> T run(TypeOf<T> type, Action<T, E> action) throws E {
        return Effect.<T, E>outcomeOf(start(type, action));
    }

    /** Like {@link #run(Class, Action)}, without a result. */
    public <E extends Exception> void run(VoidAction<E> action) throws E {
        Effect.<Unit, E>outcomeOf(start(action));
    }

    /** Starts the action, which runs once the calling task waits or returns. */
    public <T> Pending<T> start(Class<T> type, Action<T, ?> action) {
        return Host.agent().startEffect(options, type, action);
    }

    /** Like {@link #start(Class, Action)}, for a generic type. */
    public <T> Pending<T> start(TypeOf<T> type, Action<T, ?> action) {
        return Host.agent().startEffect(options, type.type(), action);
    }

    /** Like {@link #start(Class, Action)}, without a result. */
    public Pending<Unit> start(VoidAction<?> action) {
        return start(Unit.class, (Action<Unit, Exception>) context -> {
            action.run(context);
            return Unit.VALUE;
        });
    }

    /** Returns the items that the action emits. If it is interrupted, the stream fails after those recorded. */
    public <T> AgentStream<T> stream(Class<T> type, StreamAction<T> action) {
        return stream(type, Recovery.fail(), action);
    }

    /**
     * Returns the items that the action emits. It starts at the first read, and is cancelled when the stream is closed
     * or the call that reads it is over.
     */
    public <T> AgentStream<T> stream(Class<T> type, Recovery<T> recovery, StreamAction<T> action) {
        return new AgentStream<>(Host.agent().streamEffect(options, type, recovery, action));
    }

    @SuppressWarnings("unchecked") // The only checked exceptions that the action can throw are of type E.
    private static <T, E extends Exception> T outcomeOf(Pending<T> pending) throws E {
        try {
            return pending.await();
        } catch (CheckedFailure wrapper) {
            throw (E) requireNonNull(wrapper.getCause());
        }
    }
}
