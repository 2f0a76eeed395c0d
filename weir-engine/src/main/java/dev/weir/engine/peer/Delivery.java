package dev.weir.engine.peer;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** One call from an agent, from its sending until the sender has left it. */
final class Delivery implements Peers.Conversation {
    private static final Peers.Value NOTHING = new Peers.Value(new byte[0]);

    final RetryLoop retries;

    /** See {@link Predecessor#settled}. */
    final CompletableFuture<Boolean> settled = new CompletableFuture<>();

    private final Messaging messaging;
    private final Owner sender;
    private final Peers.Message message;
    private final Consumer<Peers.Answer> onAnswer;

    /** Empty if the call was refused. */
    private final CompletableFuture<Optional<Calls.Accepted>> accepted = new CompletableFuture<>();

    /** The other agent's numbers of the streams that the sender writes. Guarded by the sender's lock. */
    private final List<Integer> inputs = new ArrayList<>(0);

    private CompletableFuture<Boolean> inFlight = CompletableFuture.completedFuture(true);
    private boolean handedOver;

    Delivery(
            Messaging messaging,
            Partition partition,
            Owner sender,
            Peers.Message message,
            Consumer<Peers.Answer> onAnswer) {
        this.retries = new RetryLoop(partition);
        this.messaging = messaging;
        this.sender = sender;
        this.message = message;
        this.onAnswer = onAnswer;
    }

    /** Hands the call over. {@code next} is told, perhaps under a lock and more than once, when later calls may follow. */
    void handOver(Call call, Predecessor before, Consumer<Predecessor> next) {
        CompletableFuture<Boolean> landed = new CompletableFuture<>();
        boolean isFirst;
        synchronized (this) {
            if (retries.isStopped()) {
                return;
            }
            inFlight = landed;
            isFirst = message.isNew() && !handedOver;
            handedOver = true;
        }
        Consumer<Throwable> onFailure = failure -> {
            if (RetryLoop.isFinal(failure) && !retries.isOver()) {
                refuse(requireNonNull(failure.getMessage()));
                dropOut(before, next);
            } else {
                retries.retry(failure, () -> handOver(call, before, next));
            }
        };
        if (message.startMillis() > 0) {
            dropOut(before, next);
            landed.complete(true);
            retries.then(
                    messaging.schedule.ask(new Messaging.Booking(call, message.startMillis())),
                    _ -> answer(NOTHING),
                    onFailure);
            return;
        }
        CompletableFuture<Calls.Accepted> accepting = messaging.accept(
                call, isFirst, retries, before, loaded -> next.accept(new Predecessor(loaded, settled)));
        retries.then(
                accepting.whenComplete((stored, _) -> {
                    if (stored != null) {
                        settled.complete(true);
                        next.accept(Predecessor.NONE);
                    }
                    landed.complete(true);
                }),
                this::await,
                onFailure);
    }

    /** Leaves the order of calls, so that the next one follows those before this. */
    void dropOut(Predecessor before, Consumer<Predecessor> next) {
        next.accept(before);
        Futures.relay(before.settled().copy(), settled);
    }

    /** Returns the last handing over. Once the errand has stopped, there is no other. */
    synchronized CompletableFuture<Boolean> inFlight() {
        return inFlight;
    }

    void refuse(String why) {
        accepted.complete(Optional.empty());
        answer(new Peers.Failure(AgentCallException.Reason.REFUSED, why));
    }

    private void await(Calls.Accepted call) {
        accepted.complete(Optional.of(call));
        if (!message.awaited()) {
            answer(NOTHING);
            return;
        }
        awaitOutcome(call);
    }

    private void awaitOutcome(Calls.Accepted call) {
        retries.thenAtOnce(
                retries.whileWanted(messaging.outcome.ask(call)), outcome -> answer(answerOf(outcome)), failure -> {
                    if (RetryLoop.isGone(failure)) {
                        answer(answerOf(new Calls.Outcome(RetryLoop.GONE, null)));
                    } else {
                        retries.retry(failure, () -> awaitOutcome(call));
                    }
                });
    }

    private static Peers.Answer answerOf(Calls.Outcome outcome) {
        Ending ending = outcome.ending();
        if (ending.isRefusal()) {
            return new Peers.Refused(ending);
        }
        if (ending.isAbrupt()) {
            return new Peers.Failure(
                    AgentCallException.Reason.FAILED, ending.isFailure() ? ending.message() : "it was cancelled");
        }
        return outcome.value() == null ? NOTHING : new Peers.Value(outcome.value());
    }

    private void answer(Peers.Answer answer) {
        retries.report(() -> onAnswer.accept(answer));
    }

    @Override
    public void link(StreamRef own, int otherIndex, boolean bytes) {
        if (!own.isInput()) {
            inputs.add(otherIndex);
        }
        StreamId here = new StreamId(sender, own);
        whenAccepted(
                call -> {
                    StreamId there = call.stream(otherIndex);
                    new Link(
                                    messaging.streams,
                                    retries,
                                    own.isInput() ? there : here,
                                    own.isInput() ? here : there,
                                    bytes)
                            .start();
                },
                () -> {});
    }

    @Override
    public Optional<Entry.Linked> linked(long operation) {
        return accepted.getNow(Optional.empty())
                .map(call -> new Entry.Linked(operation, call.owner(), call.invocation()));
    }

    @Override
    public void leave(Runnable onLeft) {
        List<Integer> written = List.copyOf(inputs);
        Runnable report = () -> retries.report(onLeft);
        whenAccepted(
                call -> retries.insist(
                        () -> messaging.abandon.ask(new Messaging.Leaving(call, written)), _ -> report.run()),
                report);
    }

    @Override
    public Runnable farewell() {
        List<Integer> written = List.copyOf(inputs);
        return () -> accepted.getNow(Optional.empty()).ifPresent(call -> {
            var _ = messaging.abandon.ask(new Messaging.Leaving(call, written));
        });
    }

    private void whenAccepted(Consumer<Calls.Accepted> next, Runnable ifRefused) {
        retries.whenDurable(() -> retries.then(accepted, call -> call.ifPresentOrElse(next, ifRefused), _ -> {}));
    }

    @Override
    public void stop() {
        retries.stop();
    }
}
