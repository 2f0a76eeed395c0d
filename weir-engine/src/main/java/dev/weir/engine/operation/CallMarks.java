package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Partition;
import java.util.HashMap;
import java.util.Map;
import java.util.UUID;

/**
 * The marks of one run's unfinished calls. Calls whose keys have the same first half share a mark, which goes with the last of
 * them. Guarded by the partition's lock.
 */
final class CallMarks {
    /** Spares a flood of triggers two writes each. It is also how many keys one trigger that is held up can keep. */
    private static final int SHARERS_MAX = 64;

    private final Partition partition;
    private final Map<Long, Mark> marks = new HashMap<>();
    private long newestGroup;
    private int newestSharers;

    private static final class Mark {
        int unfinished;
        boolean stored;
    }

    CallMarks(Partition partition) {
        this.partition = partition;
    }

    /** Draws a key that shares the mark of the last such key. A mark that has gone must never come back. */
    UUID newSharingKey() {
        UUID fresh = partition.platform().newUuid();
        if (newestSharers == SHARERS_MAX || !marks.containsKey(newestGroup)) {
            newestGroup = fresh.getMostSignificantBits();
            newestSharers = 0;
        }
        newestSharers++;
        return new UUID(newestGroup, fresh.getLeastSignificantBits());
    }

    void add(SentCall call) {
        marks.computeIfAbsent(call.group(), _ -> new Mark()).unfinished++;
    }

    void remove(SentCall call) {
        if (--markOf(call).unfinished == 0) {
            marks.remove(call.group());
        }
    }

    /** Precedes every sending, also a repeated one, since format 1 stored no marks. */
    void store(SentCall call) {
        Mark mark = markOf(call);
        if (!mark.stored && partition.isWritable()) {
            mark.stored = true;
            byte[] key = call.markKey();
            partition.writeLocked(key.length, batch -> batch.put(key, new byte[0]));
        }
    }

    void deleteIfLast(SentCall call) {
        if (markOf(call).unfinished == 1) {
            byte[] key = call.markKey();
            partition.writeLocked(key.length, batch -> batch.delete(key));
        }
    }

    private Mark markOf(SentCall call) {
        return requireNonNull(marks.get(call.group()));
    }
}
