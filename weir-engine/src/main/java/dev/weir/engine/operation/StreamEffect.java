package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Effect;
import dev.weir.api.Recovery;
import dev.weir.api.Retry;
import dev.weir.api.StreamFailedException;
import dev.weir.api.internal.EffectOptions;
import dev.weir.api.internal.Source;
import dev.weir.engine.core.In;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.InputPort;
import dev.weir.engine.port.Ports;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Scope;
import dev.weir.engine.task.Task;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An effect that emits. Its items go into a stream of their own, which the code reads as it does any input: so they are
 * group-committed, stored once and shared with forks.
 */
final class StreamEffect<T> extends EffectOperation {
    private static final Retry ONCE = Retry.attempts(1);
    private static final Retry THRICE = Retry.attempts(3);
    private static final int INDEX = 1;

    private final Binding binding;
    private final Effect.StreamAction<T> action;
    private final boolean resumes;
    private final byte @Nullable [] marker;
    private @Nullable InputPort port;

    /** Where the items of the last attempt start. */
    private long attemptStart;

    StreamEffect(
            Operations operations,
            Self self,
            EffectOptions options,
            Binding binding,
            Recovery<T> recovery,
            Effect.StreamAction<T> action) {
        super(
                operations,
                Entry.Kind.STREAMING_EFFECT,
                self,
                options,
                recovery instanceof Recovery.Fail ? ONCE : Objects.requireNonNullElse(options.retry(), THRICE));
        this.binding = binding;
        this.action = requireNonNull(action);
        this.resumes = recovery instanceof Recovery.Resume;
        this.marker = recovery instanceof Recovery.Restart<T>(T item) ? PlainJson.encode(binding, item) : null;
    }

    /** Returns the items. The first read begins the effect. */
    Source<T> items() {
        return new Source<>() {
            private @Nullable Source<Object> items;
            private boolean closed;

            @Override
            @SuppressWarnings("unchecked") // The binding is that of T.
            public @Nullable T next() {
                if (items == null && !closed) {
                    turns.call(task -> {
                        task.throwIfAborted();
                        task.scope().requireOpen();
                        return true;
                    });
                    operations.begin(StreamEffect.this);
                    items = port().items(binding);
                }
                return items == null ? null : (T) items.next();
            }

            @Override
            public void close() {
                closed = true;
                if (items != null) {
                    items.close();
                }
            }
        };
    }

    private InputPort port() {
        return requireNonNull(port);
    }

    @Override
    int digest() {
        return self.digestOfCaptures().applyAsInt(action);
    }

    @Override
    boolean hasStreams() {
        return true;
    }

    @Override
    void began(In memo, Task task) {
        super.began(memo, task);
        port = new Reading(task.scope()).input(INDEX);
    }

    @Override
    public Entry.@Nullable Event event() {
        // It can have ended in the commit before a crash, with the agent yet to hear of it.
        return port().stream().isOpen() ? super.event() : null;
    }

    @Override
    long prepareAttempt() {
        Stream stream = port().stream();
        long tail = stream.head().tail();
        // A fork may hold less than its journal's last attempt started after.
        if (marker != null && tail > 0 && tail != attemptStart) {
            stream.appendItem(marker, 0, marker.length);
            turns.sources().add(port());
        }
        return stream.head().tail();
    }

    @Override
    void deliver(Entry.OperationEvent event) {
        if (event instanceof Entry.Attempted attempted) {
            attemptStart = attempted.position();
        }
        super.deliver(event);
    }

    @Override
    byte[] work(Attempt attempt) throws Exception {
        EffectSink<T> sink;
        synchronized (turns.partition()) {
            attempt.requireWanted();
            sink = new EffectSink<>(this, attempt, port().stream(), binding, resumes ? attemptStart : 0);
        }
        try {
            action.run(sink);
        } finally {
            sink.releaseHeld();
        }
        return new byte[0];
    }

    @Override
    Entry.@Nullable Event conclude(Attempt.Outcome outcome) {
        port().stream()
                .end(
                        outcome instanceof Attempt.Failure failure
                                ? failure.recorded().toEnding()
                                : Ending.COMPLETED);
        turns.sources().add(port());
        return null;
    }

    @Override
    boolean isActive() {
        return super.isActive() && (port == null || !port.hasArrivedWhole());
    }

    private final class Reading extends Ports {
        Reading(Scope scope) {
            super(StreamEffect.this.turns, -number, scope);
        }

        @Override
        public String describe(StreamRef ref) {
            return StreamEffect.this.toString();
        }

        @Override
        protected Task.Wait inputWait() {
            return Task.Wait.BOUNDED;
        }

        @Override
        protected void inputIsDone() {
            operations.finish(StreamEffect.this);
        }

        @Override
        protected RuntimeException failureOf(Ending ending) {
            Throwable cause = RecordedFailure.of(ending).rebuild(self.classLoader(), StreamEffect.this.turns);
            return new StreamFailedException("The effect " + target + " failed: " + cause, cause);
        }
    }
}
