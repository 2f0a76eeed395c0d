package dev.weir.engine.inspect;

import org.jspecify.annotations.Nullable;

/**
 * One call of an agent.
 *
 * @param startedMillis null while it waits, and if the page of its start is not read or not kept
 * @param session the id of its session, or for one on a WebSocket its idempotency key
 */
public record CallSummary(
        long number,
        String method,
        State state,
        @Nullable Long startedMillis,
        @Nullable String session,
        Door door) {
    public enum State {
        QUEUED,
        RUNNING,
        OVER,
        /** By retention. */
        REMOVED
    }

    /** How its streams are reached. */
    public enum Door {
        NONE,
        HTTP,
        WEBSOCKET
    }

    CallSummary in(State next) {
        return new CallSummary(number, method, next, startedMillis, session, door);
    }
}
