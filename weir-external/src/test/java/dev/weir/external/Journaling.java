package dev.weir.external;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Effect;
import dev.weir.api.Pending;
import dev.weir.api.Unit;
import dev.weir.api.internal.AgentHost;
import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Host;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import java.lang.reflect.Proxy;
import java.lang.reflect.Type;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.function.Consumer;

/**
 * Makes the calling thread an agent's task, with a journal that a test can read and cut, and timers that take no time.
 * The {@code tests} module runs the library on the real engine.
 */
final class Journaling extends Host {
    /** The outcome of each effect, as JSON. */
    final List<String> journal = new ArrayList<>();

    final List<Long> timerMillis = new ArrayList<>();
    final List<Runnable> dropsAfterCall = new ArrayList<>();

    /** What other tasks do, one for each of the coming waits. */
    final Queue<Runnable> meanwhile = new ArrayDeque<>();

    /** The number that the coming attempts have. */
    int attempt = 1;

    private final Queue<String> recorded;

    Journaling() {
        this(List.of());
    }

    /** Replays these outcomes first. */
    Journaling(List<String> recorded) {
        this.recorded = new ArrayDeque<>(recorded);
        adoptThread();
    }

    @Override
    protected AgentHost agentHost() {
        return (AgentHost) Proxy.newProxyInstance(
                AgentHost.class.getClassLoader(),
                new Class<?>[] {AgentHost.class},
                (_, method, arguments) -> switch (method.getName()) {
                    case "startEffect" -> effect((Type) arguments[1], (Effect.Action<?, ?>) arguments[2]);
                    case "startTimer" -> timer((Duration) arguments[0]);
                    case "dropAfterCall" -> dropAfterCall((Runnable) arguments[0]);
                    default -> throw new UnsupportedOperationException(method.getName());
                });
    }

    private Pending<Object> effect(Type type, Effect.Action<?, ?> action) {
        Binding binding = Binding.of(type);
        String known = recorded.poll();
        return new Started<>(() -> {
            byte[] outcome = known != null ? known.getBytes(UTF_8) : PlainJson.encode(binding, action.run(context()));
            journal.add(new String(outcome, UTF_8));
            return PlainJson.decode(binding, outcome, 0, outcome.length);
        });
    }

    private Effect.Context context() {
        return new Effect.Context() {
            @Override
            public String idempotencyKey() {
                throw new UnsupportedOperationException();
            }

            @Override
            public int attempt() {
                return attempt;
            }

            @Override
            public void onCancel(AutoCloseable resource) {}
        };
    }

    static Consumer<Long> backoff(long millis) {
        return wait -> assertThat(wait).isBetween(millis * 3 / 4, millis);
    }

    static Consumer<Long> exactly(long millis) {
        return wait -> assertThat(wait).isEqualTo(millis);
    }

    private Pending<Unit> timer(Duration duration) {
        timerMillis.add(duration.toMillis());
        return new Started<>(() -> Unit.VALUE);
    }

    private Runnable dropAfterCall(Runnable drop) {
        dropsAfterCall.add(drop);
        return () -> dropsAfterCall.remove(drop);
    }

    private final class Started<T> implements Pending<T> {
        private final FutureTask<T> work;

        Started(Callable<T> action) {
            work = new FutureTask<>(action);
            Thread.startVirtualThread(work);
        }

        @Override
        public T await() {
            if (!meanwhile.isEmpty()) {
                meanwhile.remove().run();
            }
            try {
                return work.get();
            } catch (InterruptedException | ExecutionException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public boolean isDone() {
            return work.isDone();
        }

        /** The waiter then gets a {@link CancellationException}. */
        @Override
        public void cancel() {
            work.cancel(true);
        }
    }

    @Override
    public void startHelper(Runnable body) {
        throw new UnsupportedOperationException();
    }

    @Override
    public Gate newGate() {
        throw new UnsupportedOperationException();
    }

    @Override
    public Signal newSignal() {
        throw new UnsupportedOperationException();
    }
}
