package dev.weir.engine.journal;

import dev.weir.engine.core.NotReady;
import dev.weir.engine.stream.StreamRef;
import org.jspecify.annotations.Nullable;

/** What running agent code answers to: first the recorded past, then the present. Guarded by the partition's lock. */
public interface History {
    /** Whether the next step is one that was recorded. */
    default boolean isReplaying() {
        return !isLive();
    }

    /** Whether this is the agent itself in the present, rather than a replay or a dry run. */
    default boolean isLive() {
        return false;
    }

    /** Records a remark, unless it is there already or nothing is recorded. */
    default void remark(Entry.Remark remark) {}

    /**
     * Returns the next recorded event, or null if there are no more. Only a live agent goes on after that.
     *
     * @throws NotReady until the event's whole turn is loaded
     */
    Entry.@Nullable Event nextRecorded();

    /** Returns the next recorded step, unless that counts items. The task that has the turn may ask without the lock. */
    @Nullable
    Entry upcoming();

    /** Learns that the code wants to read, before it is known whether there is anything. A fork's cut ends here. */
    default void aboutToRead(StreamRef input, long position, int countMax) {}

    /** Learns that the code has got hold of a stream. */
    default void opened(StreamRef stream) {}

    /** Records an event that is about to be delivered for the first time. */
    default void record(Entry.Event event) {
        throw new IllegalStateException("Only a live agent gets new events");
    }

    /**
     * Notes a step of the code. Returns true if it is new and has to take effect, and false if it is being replayed.
     *
     * @throws Divergence if the journal holds another step
     */
    default boolean take(Entry.Step step) {
        boolean isNew = isLive();
        recall(step);
        return isNew;
    }

    /** Like {@link #take}, for a step that holds a value. Returns the step as it was first taken. */
    <S extends Entry.Step> S recall(S step);
}
