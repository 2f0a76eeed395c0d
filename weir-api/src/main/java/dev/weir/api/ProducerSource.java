package dev.weir.api;

import dev.weir.api.internal.Gate;
import dev.weir.api.internal.Host;
import dev.weir.api.internal.Source;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The items of a {@link Producer}.
 *
 * <p>When drained, the producer runs on the reader's thread. When pulled, it needs a stack of its own, so it runs on a
 * helper thread that takes strict turns with the reader: each gate hands over control and publishes the fields.
 */
final class ProducerSource<T> implements Source<T> {
    private static final ThreadLocal<@Nullable ProducerSource<?>> CURRENT = new ThreadLocal<>();

    private final Producer<Emitter<T>> producer;
    private @Nullable InputLoop loop;
    private @Nullable Turns turns;
    private @Nullable T item;
    private @Nullable Throwable failure;
    private boolean ended;
    private boolean closed;
    private boolean producing;

    private record Turns(Gate producer, Gate reader) {}

    ProducerSource(Producer<Emitter<T>> producer) {
        this.producer = producer;
    }

    /** Returns the innermost producer that runs on this thread. */
    static @Nullable ProducerSource<?> current() {
        return CURRENT.get();
    }

    void loopsOver(InputLoop begun) {
        loop = begun;
    }

    @Override
    public @Nullable Source<?> upstream(Inspector inspector) {
        inspector.function(producer);
        return loop == null ? null : loop.describeTo(inspector);
    }

    private void run(Emitter<T> out) throws Exception {
        ProducerSource<?> outer = CURRENT.get();
        CURRENT.set(this);
        try {
            producer.produce(out);
        } finally {
            CURRENT.set(outer);
        }
    }

    @Override
    public void drainTo(Emitter<T> out) {
        if (turns != null || ended) {
            Source.super.drainTo(out);
            return;
        }
        try {
            run(next -> {
                requireWanted();
                push(Operators.item(next), out);
            });
        } catch (Exception e) {
            if (failure == null) {
                failure = e;
            }
        } finally {
            ended = true;
        }
        if (failure != null) {
            throw unchecked(failure);
        }
    }

    /** A reader's exception is not the producer's to catch. It sees a cancellation, as it does when it is pulled. */
    private void push(T next, Emitter<T> out) {
        try {
            out.emit(next);
        } catch (RuntimeException e) {
            failure = e;
            closed = true;
            throw new CancellationException("The stream's reader failed");
        }
    }

    @Override
    public @Nullable T next() {
        if (!ended) {
            runProducer();
        }
        if (failure != null) {
            throw unchecked(failure);
        }
        T next = item;
        item = null;
        return next;
    }

    @Override
    public void close() {
        closed = true;
        if (turns == null) {
            ended = true;
        } else if (!ended && !producing) {
            runProducer();
        }
    }

    private void runProducer() {
        producing = true;
        if (turns == null) {
            Host host = Host.current();
            Turns fresh = new Turns(host.newGate(), host.newGate());
            turns = fresh;
            host.startHelper(() -> produce(fresh));
        } else {
            turns.producer().open();
        }
        turns.reader().pass();
        producing = false;
    }

    private void produce(Turns gates) {
        try {
            run(next -> {
                requireWanted();
                item = Operators.item(next);
                gates.reader().open();
                gates.producer().pass();
                requireWanted();
            });
        } catch (Throwable e) {
            failure = e;
        } finally {
            ended = true;
            gates.reader().open();
        }
    }

    private void requireWanted() {
        if (closed) {
            throw new CancellationException("The stream's reader closed it");
        }
        if (ended) {
            throw new IllegalStateException("The producer has returned, so its stream takes no more items");
        }
    }

    private static RuntimeException unchecked(Throwable failure) {
        if (failure instanceof Error error) {
            throw error;
        }
        return failure instanceof RuntimeException e ? e : new StreamFailedException(failure.toString(), failure);
    }
}
