package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.api.StreamFailedException;
import dev.weir.api.Unit;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.NestedStreams;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.port.Port;
import dev.weir.engine.port.Ports;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Scope;
import dev.weir.engine.task.Task;
import dev.weir.protocol.streams.Ending;
import dev.weir.schema.Binding;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A call to another agent whose result is wanted. Its streams are the caller's own, linked to the other agent's.
 *
 * <p>With streams it lasts until the code can get nothing more out of it: it has read the result and is done with every
 * stream in it, or has cancelled the call. Whatever is still open at either end is cancelled then.
 */
final class AgentCall<T> extends Operation {
    final Promise<T> promise = new Promise<>(this, Task.Wait.OUTSIDER, this::read, this::leave);
    private final Request request;
    private final Scope scope;
    private final CallPorts streams;
    private final NestedStreams argumentStreams;
    private final byte[] arguments;
    private final Runnable closer = this::closeWithScope;
    private final Deque<Link> unlinked = new ArrayDeque<>(0);
    private @Nullable Sending sending;
    private boolean resultRead;
    private boolean leaving;
    private boolean toldToLeave;
    private boolean left;

    private record Link(StreamRef own, boolean bytes) {}

    /** Runs as a task of the scope. */
    AgentCall(Operations operations, Request request, Scope scope) {
        super(operations, Entry.Kind.CALL, request.name());
        this.request = request;
        this.scope = scope;
        this.streams = new CallPorts(scope);
        this.argumentStreams = new NestedStreams(streams);
        if (hasStreams()) {
            scope.requireOpen();
        }
        for (Object argument : request.arguments()) {
            requireNonNull(argument, "An argument cannot be null; use Optional for a missing value");
        }
        this.arguments = request.method().parameters().encode(request.arguments(), argumentStreams);
        OutputPort.requireSize(arguments);
    }

    @Override
    int digest() {
        return Digests.of(0, arguments, 0, arguments.length);
    }

    @Override
    boolean reachesOutside() {
        return request.to() != null;
    }

    @Override
    boolean hasStreams() {
        return request.method().hasStreams();
    }

    @Override
    void writeMemo(Out out) {
        Memos.writeCall(Sending.writeMemo(out, turns), turns);
    }

    @Override
    void began(In memo, Task task) {
        sending = new Sending(this, memo);
        promise.startedBy(task);
        if (hasStreams()) {
            scope.add(closer);
            argumentStreams.startProducers();
        }
    }

    @Override
    public Entry.@Nullable Event event() {
        if (operations.timers().isHeld(this)) {
            return null;
        }
        Sending sent = requireNonNull(sending);
        Peers.Answer answer = sent.answerTo(request.to(), request.method().name(), arguments, true, 0);
        if (sent.isInherited()) {
            failInherited();
        } else {
            for (Link link = unlinked.poll(); link != null; link = unlinked.poll()) {
                sent.conversation().link(link.own(), link.own().index() - streams.indexShift(), link.bytes());
            }
            if (leaving && !toldToLeave) {
                toldToLeave = true;
                sent.conversation().leave(() -> {
                    left = true;
                    turns.loop().announce(this);
                });
            }
        }
        if (answer != null && !promise.isSettled()) {
            return Answers.finished(this, answer);
        }
        if (left && !sent.isInherited()) {
            sent.conversation().linked(number).ifPresent(turns.history()::remark);
        }
        return left ? new Entry.Released(number) : null;
    }

    /** Nothing will ever feed the streams of a copy's call, or read them. */
    private void failInherited() {
        List<Port> open = streams.stillOpen();
        open.forEach(Port::stream);
        for (Port port : open) {
            port.stream()
                    .end(
                            port.ref().isInput()
                                    ? Ending.failed(
                                            Ending.PRODUCER_ERROR,
                                            Answers.forked().message())
                                    : Ending.CANCELLED);
            turns.sources().add(port);
        }
        left = leaving;
    }

    @Override
    void deliver(Entry.OperationEvent event) {
        switch (event) {
            case Entry.Finished finished -> {
                promise.fulfil(finished.outcome());
                Binding result = request.method().result();
                if (result == null || !result.hasStreams() || !Answers.isValue(finished)) {
                    leave();
                }
            }
            case Entry.Released _ -> {
                requireNonNull(sending).finish();
                operations.finish(this);
            }
            default -> throw unexpected(event);
        }
    }

    /** Runs as a task. */
    @SuppressWarnings("unchecked") // The lambda that made the call returned what the method does.
    private T read(In outcome) {
        byte[] json = Answers.valueOf(this, outcome);
        Binding result = request.method().result();
        if (result == null) {
            return (T) Unit.VALUE;
        }
        Object value = turns.values()
                .received(
                        "the result of " + this + " (operation " + number + ")",
                        result,
                        json,
                        0,
                        json.length,
                        new NestedStreams(streams),
                        why -> new AgentCallException(AgentCallException.Reason.FAILED, why));
        if (result.hasStreams()) {
            turns.call(_ -> {
                resultRead = true;
                streams.inputIsDone();
                return true;
            });
        }
        return (T) value;
    }

    /** Runs as the scope's last task, which closes the inputs too. */
    private void closeWithScope() {
        turns.call(_ -> {
            promise.cancelLocked();
            leave();
            return true;
        });
    }

    private void leave() {
        if (!hasStreams()) {
            requireNonNull(sending).drop();
            operations.finish(this);
        } else if (!leaving) {
            leaving = true;
            scope.remove(closer);
            streams.cancelOutputs();
            turns.sources().add(this);
        }
    }

    @Override
    void stop() {
        requireNonNull(sending).stop();
    }

    Runnable farewell() {
        return hasStreams() ? requireNonNull(sending).farewell() : () -> {};
    }

    /** Values number streams as the other agent does, whose inputs are outputs here. */
    private final class CallPorts extends Ports {
        CallPorts(Scope scope) {
            super(AgentCall.this.turns, -number, scope);
        }

        @Override
        public String describe(StreamRef ref) {
            return "a stream of " + AgentCall.this;
        }

        @Override
        protected int indexShift() {
            return 1;
        }

        @Override
        protected void carried(Port port, Binding element) {
            if (!leaving) {
                unlinked.add(new Link(port.ref(), element.isByte()));
                AgentCall.this.turns.sources().add(AgentCall.this);
            }
        }

        @Override
        protected void inputIsDone() {
            if (resultRead && stillOpen().stream().noneMatch(port -> port.ref().isInput())) {
                leave();
            }
        }

        @Override
        protected RuntimeException failureOf(Ending ending) {
            return new StreamFailedException("A stream of " + AgentCall.this + " failed: " + ending.message());
        }
    }
}
