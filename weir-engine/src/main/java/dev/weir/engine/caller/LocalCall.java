package dev.weir.engine.caller;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.api.Pending;
import dev.weir.api.Unit;
import dev.weir.engine.core.Futures;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A call that the agent has stored. */
final class LocalCall<T> implements Pending<T> {
    private final CallStreams streams;
    private final Call call;
    private final CompletableFuture<Calls.Outcome> outcome;
    private final CompletableFuture<Boolean> resultTaken = new CompletableFuture<>();
    private @Nullable T result;

    /** The outcome alone cannot tell, since closing the engine cancels it too. */
    private volatile boolean cancelledByCaller;

    LocalCall(CallStreams streams, Call call, Calls.Accepted accepted) {
        this.streams = streams;
        this.call = call;
        this.outcome = streams.caller.request(engine -> engine.calls().outcome(accepted));
        if (call.method().hasStreams()) {
            Runnable closed = streams.caller.opened(streams::abandon);
            Futures.onOutcome(outcome, (ended, _) -> {
                Binding type = call.method().result();
                if (ended == null || ended.value() == null || type == null || !type.hasStreams()) {
                    Futures.onOutcome(streams.abandon(), (_, _) -> closed.run());
                } else {
                    // Its streams speak for themselves once the result is decoded.
                    Futures.onOutcome(resultTaken, (_, _) -> closed.run());
                }
            });
        }
    }

    @Override
    public T await() {
        if (cancelledByCaller && outcome.isCancelled()) {
            throw new CancellationException("The caller has cancelled " + streams);
        }
        Calls.Outcome ended = awaitOutcome();
        synchronized (this) {
            if (result == null) {
                result = resultOf(ended);
                resultTaken.complete(true);
            }
            return result;
        }
    }

    private Calls.Outcome awaitOutcome() {
        try {
            return streams.caller.await(outcome, "the result of " + streams);
        } catch (CancellationException e) {
            giveUp();
            throw e;
        } catch (AgentCallException e) {
            throw e.reason() != AgentCallException.Reason.REFUSED
                    ? e
                    : new AgentCallException(
                            AgentCallException.Reason.TIMED_OUT,
                            "No result from " + streams + ", which is stored and may still run: " + e.getMessage());
        }
    }

    /** Cancels the streams of a call whose result nobody will take. */
    void giveUp() {
        if (!cancelOutcome() && call.method().hasStreams() && resultTaken.complete(true)) {
            var _ = streams.abandon();
        }
    }

    @SuppressWarnings("unchecked") // The lambda that made the call returned what the method does.
    private T resultOf(Calls.Outcome ended) {
        Ending ending = ended.ending();
        if (ending.isAbrupt()) {
            throw streams.explained(
                    new AgentCallException(
                            AgentCallException.Reason.FAILED,
                            "No result from " + streams + ": "
                                    + (ending.isFailure() ? ending.message() : "it was cancelled")),
                    ending);
        }
        Binding type = call.method().result();
        if (type == null) {
            return (T) Unit.VALUE;
        }
        byte[] json = requireNonNull(ended.value());
        streams.caller.sawValue(streams.idOf(0), () -> "the result of " + streams, json, 0, json.length);
        return (T) PlainJson.decode(type, json, 0, json.length, streams);
    }

    @Override
    public boolean isDone() {
        streams.caller.settle();
        return outcome.isDone();
    }

    @Override
    public void cancel() {
        cancelOutcome();
        streams.caller.settle();
    }

    private boolean cancelOutcome() {
        if (!outcome.isDone()) {
            cancelledByCaller = true;
        }
        return outcome.cancel(false);
    }
}
