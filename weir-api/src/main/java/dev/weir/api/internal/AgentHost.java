package dev.weir.api.internal;

import dev.weir.api.AgentRef;
import dev.weir.api.Agents;
import dev.weir.api.Effect;
import dev.weir.api.Pending;
import dev.weir.api.Recovery;
import dev.weir.api.Unit;
import java.lang.reflect.Type;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** What the runtime does for the agent whose task is calling. The public classes that call it say what each means. */
public interface AgentHost {
    Instant now();

    UUID randomUuid();

    Object config(Class<?> type);

    boolean isPatched(String change);

    Pending<Unit> startTimer(Duration duration);

    <T> Pending<T> startEffect(EffectOptions options, Type type, Effect.Action<T, ?> action);

    <T> Source<T> streamEffect(EffectOptions options, Type type, Recovery<T> recovery, Effect.StreamAction<T> action);

    /** Waits until one is done, and returns the index of the one that was done first. */
    int awaitFirst(List<? extends Pending<?>> pending);

    /** The same, but returns -1 if the signal wakes its tasks before one is done. */
    int awaitFirst(List<? extends Pending<?>> pending, Host.Signal signal);

    /** Waits until all are done, and throws the failure that comes first. */
    void awaitAll(List<? extends Pending<?>> pending);

    <A> AgentRef<A> refer(Class<A> type, @Nullable Record id, @Nullable UUID phantomId);

    <A> AgentRef<A> self(Class<A> type);

    Pending<Agents.Forked> fork();

    /**
     * Has a connection that outlives single effects dropped, on some other thread, when the current call is over or
     * the agent leaves memory. Running the result withdraws the request. Neither is journaled.
     */
    Runnable dropAfterCall(Runnable drop);
}
