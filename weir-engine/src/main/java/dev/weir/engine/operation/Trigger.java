package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.engine.core.Cause;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.task.Activity;
import dev.weir.engine.task.Task;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A call that is sent and not awaited. It is over once the other agent has stored it. */
final class Trigger extends Operation {
    private static final Logger LOG = LoggerFactory.getLogger(Trigger.class);

    /** About what an unsent call holds in memory apart from its arguments. */
    private static final int CALL_BYTES = 1024;

    private final Peers.@Nullable Address to;
    private final String method;
    private final byte[] arguments;
    private final long startMillis;
    private @Nullable Sending sending;
    private byte[] memo = {};
    private long bytes;

    /** {@code startMillis} is 0 for at once. */
    Trigger(Operations operations, Request request, long startMillis) {
        super(operations, Entry.Kind.TRIGGER, request.name());
        if (request.method().hasStreams()) {
            throw new IllegalArgumentException(
                    request.name() + " has streams, which need a caller that stays. Use call() or start.");
        }
        this.to = request.to();
        this.method = request.method().name();
        this.arguments = request.method().parameters().encode(request.arguments());
        this.startMillis = startMillis;
        OutputPort.requireSize(arguments);
    }

    private Trigger(Operations operations, In stored) {
        super(operations, stored.number(), Entry.Kind.TRIGGER, stored.text());
        this.to = stored.optional(in -> new Peers.Address(in.text(), in.bytes(), in.optional(In::uuid)));
        this.method = stored.text();
        this.arguments = stored.bytes();
        this.startMillis = stored.number();
    }

    /** Returns it as a checkpoint holds it. */
    byte[] store() {
        Out out = new Out()
                .number(number)
                .text(target)
                .optional(
                        to,
                        (o, address) ->
                                o.text(address.type()).bytes(address.id()).optional(address.phantom(), Out::uuid))
                .text(method)
                .bytes(arguments)
                .number(startMillis)
                .bytes(memo)
                .number(activity().call());
        Cause.write(out, new Cause(null, activity().traceparent()));
        return out.toArray();
    }

    static void restore(Operations operations, In stored, BiConsumer<Operation, Activity> add) {
        Trigger trigger = new Trigger(operations, stored);
        trigger.takeMemo(new In(stored.bytes()));
        add.accept(trigger, new Activity(operations.turns.agentName(), "", stored.number(), Cause.read(stored), null));
    }

    @Override
    int digest() {
        return Digests.of(startMillis, arguments, 0, arguments.length);
    }

    @Override
    boolean reachesOutside() {
        return to != null;
    }

    @Override
    boolean allowsCheckpoint() {
        return true;
    }

    @Override
    boolean lacksRoom() {
        return !operations.hasRoomToSend();
    }

    @Override
    void writeMemo(Out out) {
        // The size decides when a task waits, so a replay needs the first one.
        Sending.writeTriggerMemo(out, operations).number(CALL_BYTES + arguments.length);
    }

    @Override
    void began(In recorded, Task task) {
        takeMemo(recorded);
    }

    private void takeMemo(In recorded) {
        memo = recorded.all();
        sending = new Sending(this, recorded);
        bytes = recorded.number();
        operations.addUnsent(bytes);
    }

    @Override
    public Entry.@Nullable Event event() {
        if (operations.timers().isHeld(this)) {
            return null;
        }
        Peers.Answer answer = requireNonNull(sending).answerTo(to, method, arguments, false, startMillis);
        if (answer instanceof Peers.Failure(AgentCallException.Reason reason, String message)
                && reason != AgentCallException.Reason.FORKED) {
            LOG.error("{}: {} was refused: {}", turns.agentName(), this, message);
        }
        return answer == null ? null : new Entry.Finished(number, new byte[0]);
    }

    @Override
    void deliver(Entry.OperationEvent event) {
        if (!(event instanceof Entry.Finished)) {
            throw unexpected(event);
        }
        requireNonNull(sending).finish();
        operations.finish(this);
        operations.addUnsent(-bytes);
    }

    @Override
    void stop() {
        requireNonNull(sending).stop();
    }
}
