package dev.weir.embed;

import java.util.List;

/**
 * How an embedded Weir is doing.
 *
 * @param pauses why agents have paused since the start, the latest 100 at most. Each names its agent. An agent that has
 *     not been loaded has not been tried, so it is not among them.
 */
public record Health(Status status, List<String> pauses) {
    /** Whether it serves. Paused agents do not change this, since all others work. */
    public enum Status {
        UP,
        /** Writes do not get through, as when the disk is full or there is a {@link Weir#problem}. Weir keeps trying. */
        READ_ONLY,
        /** It is being closed. */
        DRAINING,
        /** It has not been started, has been closed, or has stopped by itself after a {@link Weir#problem}. */
        STOPPED
    }

    public Health {
        pauses = List.copyOf(pauses);
    }
}
