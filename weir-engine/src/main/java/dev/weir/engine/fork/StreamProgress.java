package dev.weir.engine.fork;

import dev.weir.protocol.streams.Ending;
import org.jspecify.annotations.Nullable;

/** How far one stream had got, as the agent knew it, at some point of its journal. */
public final class StreamProgress {
    /** Items read or emitted. */
    long moved;

    /** How far an input had arrived. */
    long arrived;

    /** The ending that an input had arrived with. */
    @Nullable
    Ending arrivedEnding;

    /** Whether the code had ended it. */
    boolean ended;

    /** Whether the agent had learnt that an output was ended from outside. */
    boolean cancelled;

    StreamProgress() {}
}
