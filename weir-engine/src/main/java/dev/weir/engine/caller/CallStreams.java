package dev.weir.engine.caller;

import dev.weir.api.AgentStream;
import dev.weir.api.ByteStream;
import dev.weir.api.UByte;
import dev.weir.engine.session.Calls;
import dev.weir.engine.stream.Endings;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamReader;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.StreamRefs;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The streams of one call, in its arguments, its result and their items. The caller's get the odd numbers. Thread-safe. */
final class CallStreams implements StreamRefs {
    final Caller caller;
    private final String callName;
    private final List<Integer> inputs = new ArrayList<>();
    private final List<Upload> unstarted = new ArrayList<>();
    private Calls.@Nullable Accepted call;
    private volatile @Nullable Throwable inputFailure;

    CallStreams(Caller caller, String callName) {
        this.caller = caller;
        this.callName = callName;
    }

    @Override
    @SuppressWarnings("unchecked") // The binding says that the items are u8.
    public synchronized int export(AgentStream<?> stream, Binding element) {
        AgentStream<?> taken =
                element.isByte() ? ByteStream.wrap((AgentStream<UByte>) stream) : AgentStream.from(stream);
        int number = 2 * inputs.size() + 1;
        inputs.add(number);
        unstarted.add(new Upload(this, number, taken, element));
        return number;
    }

    @Override
    public AgentStream<?> open(int number, Binding element) {
        return new Download(this, number, element).stream();
    }

    synchronized void accepted(Calls.Accepted accepted) {
        call = accepted;
        startUploads();
    }

    /** Starts to send the streams of the values that were encoded so far. */
    synchronized void startUploads() {
        unstarted.forEach(Upload::start);
        unstarted.clear();
    }

    /** Closes the inputs of a call that was not accepted. */
    void closeUnstarted() {
        List<Upload> unwanted;
        synchronized (this) {
            unwanted = List.copyOf(unstarted);
            unstarted.clear();
        }
        unwanted.forEach(Upload::closeSource);
    }

    void inputFailed(Throwable failure) {
        inputFailure = failure;
    }

    /** Gives a failure of the call the exception of an input's source as its cause, if there was one. */
    RuntimeException explained(RuntimeException failure, Ending ending) {
        failure.initCause(ending.isRefusal() ? Endings.refusalOf(ending) : inputFailure);
        return failure;
    }

    /** Cancels whatever is still open. */
    synchronized CompletableFuture<?> abandon() {
        Calls.Accepted accepted = Objects.requireNonNull(call);
        List<Integer> written = List.copyOf(inputs);
        return caller.request(engine -> engine.calls().abandon(accepted, written));
    }

    synchronized StreamId idOf(int number) {
        return Objects.requireNonNull(call).stream(number);
    }

    CompletableFuture<?> end(int number, Ending ending) {
        StreamId id = idOf(number);
        return caller.request(engine -> engine.channels().end(id, ending));
    }

    /** Asks a reader that is opened for this alone, so that a crash leaves nothing to restore. */
    <T> CompletableFuture<T> read(int number, Binding element, Function<StreamReader, CompletableFuture<T>> ask) {
        StreamId id = idOf(number);
        return caller.request(engine -> engine.channels()
                .open(id, element.isByte())
                .thenCompose(reader -> ask.apply(reader).whenComplete((_, _) -> reader.close())));
    }

    @Override
    public String toString() {
        return callName;
    }
}
