package dev.weir.engine.session;

import dev.weir.engine.agent.Agent;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Cause;
import dev.weir.engine.core.Digests;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;
import org.jspecify.annotations.Nullable;

/** Starts invocations, for calls and for sessions alike. */
final class Invocations {
    private Invocations() {}

    /** Queues a call with its streams and returns its number. Nothing after this may throw {@link NotReady}. */
    static long acceptLocked(LoadedPartition loaded, AgentId id, MethodSchema method, byte[] arguments, Cause cause) {
        loaded.partition().requireRoomLocked();

        Agent agent = loaded.agents().get(id);
        requireMethod(agent.type(), loaded.agents().catalog(), id, method);
        long invocation = agent.nextInvocation(method.hasStreams());
        loaded.streams().create(new StreamId(id.owner(), StreamRef.outcomeOf(invocation)));
        for (Slot slot : method.slots()) {
            if (slot.kind() != Slot.Kind.VALUE) {
                loaded.streams().create(new StreamId(id.owner(), new StreamRef(invocation, slot.index())));
            }
        }
        agent.accept(new Entry.Invoked(invocation, method.name(), arguments, cause));
        return invocation;
    }

    /** A caller may know another revision than the agent runs on. Its values are checked as they are read. */
    private static void requireMethod(AgentType own, Catalog catalog, AgentId id, MethodSchema method) {
        if (own.revision() == id.type().revision() || takes(own, method)) {
            return;
        }
        // Whoever can wait should, since the agent may yet move.
        boolean mayMove = takes(catalog.current(own.qualifiedName()), method);
        throw new Refusal(
                mayMove ? Refusal.Reason.PAUSED : Refusal.Reason.NOT_FOUND,
                "This " + own.schema().name() + " runs on revision " + own.revision() + ", which has no method "
                        + method.name() + (method.hasStreams() ? " with these streams" : " like this one")
                        + (mayMove ? ". Retry once it has moved, and see" : ". See") + " 'weir agent list'.");
    }

    private static boolean takes(@Nullable AgentType type, MethodSchema method) {
        return type != null
                && type.schema()
                        .method(method.name())
                        .filter(known -> AgentType.slotsOf(known).equals(AgentType.slotsOf(method)))
                        .isPresent();
    }

    static byte[] digest(MethodSchema method, byte[] arguments) {
        return Digests.sha256(new Out()
                .text(method.name())
                .bytes(method.comparable(arguments))
                .toArray());
    }
}
