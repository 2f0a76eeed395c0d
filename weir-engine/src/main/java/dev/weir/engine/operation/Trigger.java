package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentCallException;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.task.Task;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A call that is sent and not awaited. It is over once the other agent has stored it. */
final class Trigger extends Operation {
    private static final Logger LOG = LoggerFactory.getLogger(Trigger.class);

    /** About what an unsent call holds in memory apart from its arguments. */
    private static final int CALL_BYTES = 1024;

    private final Request request;
    private final byte[] arguments;
    private final long startMillis;
    private @Nullable Sending sending;
    private long bytes;

    /** {@code startMillis} is 0 for at once. */
    Trigger(Operations operations, Request request, long startMillis) {
        super(operations, Entry.Kind.TRIGGER, request.name());
        if (request.method().hasStreams()) {
            throw new IllegalArgumentException(
                    request.name() + " has streams, which need a caller that stays. Use call() or start.");
        }
        this.request = request;
        this.arguments = request.method().parameters().encode(request.arguments());
        this.startMillis = startMillis;
        OutputPort.requireSize(arguments);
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
    void began(In memo, Task task) {
        sending = new Sending(this, memo);
        bytes = memo.number();
        operations.addUnsent(bytes);
    }

    @Override
    public Entry.@Nullable Event event() {
        Peers.Answer answer = requireNonNull(sending).answerTo(request, arguments, false, startMillis);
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
