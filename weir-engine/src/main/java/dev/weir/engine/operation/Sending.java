package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.port.Turns;
import org.jspecify.annotations.Nullable;

/** Sends one call, under the same key in every run of the agent that made it, and from none of that agent's copies. */
final class Sending {
    private final Operation operation;
    private final SentCall call;
    private final boolean inherited;
    private final CallMarks marks;

    /** Whether it still counts towards its mark. */
    private boolean counted;

    private Peers.@Nullable Conversation conversation;
    private Peers.@Nullable Answer answer;

    Sending(Operation operation, In memo) {
        this.operation = operation;
        this.call = SentCall.read(memo);
        this.inherited = !call.sender().equals(operation.turns.owner());
        this.marks = operation.operations.callMarks;
        this.counted = !inherited;
        if (counted) {
            marks.add(call);
        }
    }

    static Out writeMemo(Out out, Turns turns) {
        SentCall.write(
                out, new SentCall(turns.owner(), turns.partition().platform().newUuid()));
        return out;
    }

    /** A trigger is soon over, so it may share a mark. An awaited call may last for years. */
    static Out writeTriggerMemo(Out out, Operations operations) {
        SentCall.write(out, new SentCall(operations.turns.owner(), operations.callMarks.newSharingKey()));
        return out;
    }

    /** Whether the call is that of the agent which this one is a fork of. */
    boolean isInherited() {
        return inherited;
    }

    /** Sends the call unless this run has, and returns the answer if it has come. The operation is told when it does. */
    Peers.@Nullable Answer answerTo(
            Peers.@Nullable Address to, String method, byte[] arguments, boolean awaited, long startMillis) {
        if (inherited) {
            return Answers.forked();
        }
        if (conversation == null) {
            marks.store(call);
            Peers.Message message = new Peers.Message(
                    to,
                    method,
                    arguments,
                    call,
                    operation.isNew,
                    awaited,
                    startMillis,
                    operation.activity().traceparent());
            conversation = operation.operations.peers().send(message, given -> {
                answer = given;
                operation.turns.loop().announce(operation);
            });
        }
        return answer;
    }

    Peers.Conversation conversation() {
        return requireNonNull(conversation);
    }

    Runnable farewell() {
        return conversation == null ? () -> {} : conversation.farewell();
    }

    /** Lets the other agent forget the call. Called under the hold of the lock that journals its last event. */
    void finish() {
        // A run that has not sent it only repeats that event.
        if (counted && conversation != null) {
            marks.deleteIfLast(call);
        }
    }

    /** The same for a call that the code can give up, so that an earlier run may have sent it and this one not. */
    void drop() {
        if (counted && operation.turns.history().isLive()) {
            marks.deleteIfLast(call);
        }
    }

    void stop() {
        if (counted) {
            counted = false;
            marks.remove(call);
        }
        if (conversation != null) {
            conversation.stop();
        }
    }
}
