package dev.weir.engine.session;

import dev.weir.engine.agent.Agent;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.node.Resident;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;

/** Starts invocations, for calls and for sessions alike. */
final class Invocations {
    private Invocations() {}

    /** Queues a call with its streams and returns its number. Nothing after this may throw {@link NotReady}. */
    static long acceptLocked(Resident resident, AgentId id, MethodSchema method, byte[] arguments) {
        resident.partition().requireRoomLocked();
        Agent agent = resident.agents().get(id);
        long invocation = agent.nextInvocation(method.hasStreams());
        resident.streams().create(new StreamId(id.owner(), StreamRef.outcomeOf(invocation)));
        for (Slot slot : method.slots()) {
            if (slot.kind() != Slot.Kind.VALUE) {
                resident.streams().create(new StreamId(id.owner(), new StreamRef(invocation, slot.index())));
            }
        }
        agent.accept(new Entry.Invoked(invocation, method.name(), arguments));
        return invocation;
    }

    static byte[] digest(MethodSchema method, byte[] arguments) {
        return Digests.sha256(new Out().text(method.name()).bytes(arguments).toArray());
    }
}
