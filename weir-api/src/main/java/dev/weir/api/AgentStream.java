package dev.weir.api;

import dev.weir.api.internal.Carried;
import dev.weir.api.internal.Hooks;
import dev.weir.api.internal.Host;
import dev.weir.api.internal.Source;
import dev.weir.api.internal.Sources;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Flow;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A sequence of items that a method takes or returns.
 *
 * <p>A stream is <em>lazy</em>: nothing is produced or transformed until it is read, so a method can return one at
 * once. It is also <em>affine</em>: it has one reader. Transforming it, iterating it or returning it hands it over,
 * and any later use throws {@link IllegalStateException}. Items are never null.
 *
 * <p>Reads block. While one waits, the agent's other tasks run and may change its fields. A stream is not thread-safe;
 * inside an agent only one task runs at a time, so it need not be.
 */
public sealed class AgentStream<T> implements Iterable<T>, AutoCloseable permits ByteStream {
    private enum State {
        FREE,
        READING,
        ITERATED,
        MOVED,
        CLOSED
    }

    private final Source<T> source;
    private State state = State.FREE;

    AgentStream(Source<T> source) {
        this.source = source;
    }

    /** Returns a stream of the given items. */
    @SafeVarargs
    public static <T> AgentStream<T> of(T... items) {
        List<T> copy = new ArrayList<>(items.length);
        for (T item : items) {
            copy.add(item);
        }
        return from(copy);
    }

    /** Returns a stream of the items of a collection as it is now, or of any other iterable as it is read. */
    public static <T> AgentStream<T> from(Iterable<? extends T> items) {
        if (items instanceof AgentStream<? extends T> stream) {
            return stream.map(item -> item);
        }
        // Later calls may change the agent's collection while this stream is still being read.
        Iterable<? extends T> stable = items instanceof Collection<? extends T> all ? new ArrayList<T>(all) : items;
        return new AgentStream<>(Operators.iterating(stable));
    }

    /** Returns a stream of what the producer emits. The producer starts when the stream is first read. */
    public static <T> AgentStream<T> produce(Producer<Emitter<T>> producer) {
        return new AgentStream<>(new ProducerSource<>(producer));
    }

    /** Returns a stream of a publisher's items. The first read subscribes, and closing cancels. Not for agents. */
    public static <T> AgentStream<T> fromPublisher(Flow.Publisher<? extends T> publisher) {
        return new AgentStream<>(new PublisherSource<T>(publisher));
    }

    /**
     * Waits for the next item and returns it, or returns nothing once the stream has completed.
     *
     * @throws StreamCancelledException after the last item of a cancelled stream
     * @throws StreamFailedException after the last item of a failed stream
     */
    public Optional<T> pull() {
        beginRead();
        try {
            return Optional.ofNullable(source.next());
        } finally {
            endRead();
        }
    }

    /** Hands the remaining items to an iterator. The stream can still be closed. */
    @Override
    public Iterator<T> iterator() {
        claim(State.ITERATED);
        InputLoop.begin(source, null, null);
        return new SourceIterator<>(source, this::requireOpen);
    }

    /** Passes every remaining item to the action, then closes the stream, also when the action throws. */
    @Override
    public void forEach(Consumer<? super T> action) {
        try (Source<T> all = move()) {
            InputLoop.begin(all, action, null);
            drain(() -> all.drainTo(action::accept));
        }
    }

    /**
     * Passes every remaining item to the step, with the value that the step returned last, and returns the final value.
     * It then closes the stream, also when the step throws.
     *
     * <p>In a producer, this is the loop over an input that carries a value: Weir stores the value with the agent's
     * fields, which it cannot do for a local variable. The value is never null.
     */
    @SuppressWarnings("unchecked") // Only values of type S are put in.
    public <S> S fold(S initial, BiFunction<? super S, ? super T, ? extends S> step) {
        Carried carried = new Carried(initial);
        try (Source<T> all = move()) {
            InputLoop.begin(all, step, carried);
            drain(() -> all.drainTo(item -> carried.set(step.apply((S) carried.get(), item))));
        }
        return (S) carried.get();
    }

    /** Runs a loop after which its source is closed. That is a step, which lack of memory must not cause. */
    static void drain(Runnable loop) {
        try {
            loop.run();
        } catch (RuntimeException | Error e) {
            Hooks.cleaningUp(e);
            throw e;
        }
    }

    /** Reads every remaining item into a list. */
    public List<T> toList() {
        List<T> items = new ArrayList<>();
        forEach(items::add);
        return items;
    }

    /**
     * Hands the remaining items to a publisher for one subscriber, which is called on a thread of its own. Cancelling
     * the subscription interrupts a waiting read and closes the stream. Not for agents.
     */
    public Flow.Publisher<T> toPublisher() {
        requireOutsideAgent();
        return new SourcePublisher<>(move());
    }

    /** Returns a stream of the function's result for each item. */
    public <R> AgentStream<R> map(Function<? super T, ? extends R> function) {
        return new AgentStream<>(Operators.mapping(move(), function));
    }

    /** Returns a stream of the items that pass the test. */
    public AgentStream<T> filter(Predicate<? super T> test) {
        return new AgentStream<>(Operators.filtering(move(), test));
    }

    /** Returns the items of the stream or collection that the function gives for each item, one after another. */
    public <R> AgentStream<R> flatMap(Function<? super T, ? extends Iterable<? extends R>> function) {
        return new AgentStream<>(Operators.flattening(
                move(), item -> AgentStream.<R>from(function.apply(item)).move()));
    }

    /** Returns a stream of at most the first {@code count} items, after which this stream is closed. */
    public AgentStream<T> limit(long count) {
        checkLimit(count);
        return new AgentStream<>(Operators.limiting(move(), count));
    }

    /**
     * Splits the stream in two by a test. Inside an agent one side runs only a little ahead of the other, so return,
     * read or close both.
     */
    public Partition<T> partition(Predicate<? super T> test) {
        Splitter<T> splitter = new Splitter<>(move(), test);
        return new Partition<>(new AgentStream<>(splitter.matching()), new AgentStream<>(splitter.others()));
    }

    /** The two sides of {@link #partition}. */
    public record Partition<T>(AgentStream<T> matching, AgentStream<T> others) {}

    /** Gives up the unread items, which cancels their producer. Does nothing once the stream was handed over. */
    @Override
    public void close() {
        if (state != State.MOVED && state != State.CLOSED) {
            state = State.CLOSED;
            source.close();
        }
    }

    static void checkLimit(long count) {
        if (count < 0) {
            throw new IllegalArgumentException("A stream's limit cannot be negative, but it is " + count);
        }
    }

    static void requireOutsideAgent() {
        if (Host.isInAgent()) {
            throw new IllegalStateException(
                    "A publisher runs on threads that a replay cannot repeat. In an agent, use it inside an effect.");
        }
    }

    /** For {@link Sources#unread}. */
    final @Nullable Source<T> unread() {
        return state == State.FREE ? source : null;
    }

    final Source<T> move() {
        claim(State.MOVED);
        return source;
    }

    final void beginRead() {
        claim(State.READING);
    }

    final void endRead() {
        if (state == State.READING) {
            state = State.FREE;
        }
    }

    private void claim(State next) {
        requireOpen();
        if (state != State.FREE) {
            throw new IllegalStateException("This stream already has a reader: it is being read, or was iterated,"
                    + " transformed or returned. A stream has one reader; use partition to feed two.");
        }
        state = next;
    }

    private void requireOpen() {
        if (state == State.CLOSED) {
            throw new IllegalStateException("This stream was closed, so it cannot be read.");
        }
    }
}
