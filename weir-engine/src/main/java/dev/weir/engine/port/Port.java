package dev.weir.engine.port;

import dev.weir.engine.journal.Entry;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.Ending;
import org.jspecify.annotations.Nullable;

/**
 * The agent's end of one stream. What the code can see of it changes only through events, never because the stream
 * did. Guarded by the partition's lock; the task that has the turn may read it without.
 */
public abstract class Port implements EventSource {
    final Turns turns;
    final Ports group;
    final StreamRef ref;

    /** How many items the code has read or emitted. */
    long position;

    private @Nullable Stream stream;
    private boolean listening;

    Port(Ports group, StreamRef ref) {
        this.turns = group.turns;
        this.group = group;
        this.ref = ref;
    }

    public final StreamRef ref() {
        return ref;
    }

    /** Returns the stream, which is loaded only when needed, since most of a replay does without it. */
    public final Stream stream() {
        if (stream == null) {
            stream = turns.stream(ref);
            stream.pin();
        }
        return stream;
    }

    @Override
    public final Entry.@Nullable Event event() {
        Stream watched = stream();
        if (!listening) {
            listening = true;
            watched.listen(() -> turns.loop().announce(this));
        }
        return eventFor(watched.head());
    }

    abstract Entry.@Nullable Event eventFor(StreamHead head);

    /** Notes that it may differ from the last checkpoint. */
    final void touch() {
        turns.scheduler().touch(group.scope);
    }

    /** Takes the step of ending the stream. Returns false if it is only being replayed. */
    final boolean endLocked(Ending ending) {
        if (!turns.history().isReplaying()) {
            stream();
        }
        boolean isNew = turns.history().take(new Entry.Ended(ref, ending.kind()));
        if (isNew) {
            stream().end(ending);
        }
        return isNew;
    }

    final void release() {
        turns.sources().remove(this);
        if (stream != null) {
            if (listening) {
                stream.listen(null);
            }
            stream.unpin();
            stream = null;
        }
    }
}
