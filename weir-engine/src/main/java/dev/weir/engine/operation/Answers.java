package dev.weir.engine.operation;

import dev.weir.api.AgentCallException;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.stream.Endings;
import dev.weir.protocol.streams.Ending;

/** The stored form of a {@link Peers.Answer}. */
final class Answers {
    private Answers() {}

    static Entry.Finished finished(Operation operation, Peers.Answer answer) {
        Out out = new Out();
        switch (answer) {
            case Peers.Value value -> out.flag(true).bytes(value.json());
            case Peers.Failure failure ->
                out.flag(false).text(failure.reason().name()).text(failure.message());
            case Peers.Refused(Ending ending) ->
                Endings.write(
                        out.flag(false)
                                .text(AgentCallException.Reason.FAILED.name())
                                .text(ending.message()),
                        ending);
        }
        return new Entry.Finished(operation.number, out.toArray());
    }

    static boolean isValue(Entry.Finished finished) {
        return new In(finished.outcome()).flag();
    }

    /** Returns the value, or throws the failure. */
    static byte[] valueOf(Operation operation, In stored) {
        if (stored.flag()) {
            return stored.bytes();
        }
        AgentCallException failure = new AgentCallException(
                AgentCallException.Reason.valueOf(stored.text()), "No result from " + operation + ": " + stored.text());
        if (stored.hasMore()) {
            failure.initCause(Endings.refusalOf(Endings.read(stored)));
        }
        throw failure;
    }

    static Peers.Failure forked() {
        return new Peers.Failure(
                AgentCallException.Reason.FORKED, "forked. This agent is a copy, and the call is its origin's.");
    }
}
