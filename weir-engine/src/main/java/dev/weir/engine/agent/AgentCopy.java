package dev.weir.engine.agent;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A new agent that starts with a past.
 *
 * @param journal its pages
 * @param queuedCall a call that it has accepted and not started
 */
public record AgentCopy(
        Owner owner,
        AgentRecord record,
        Lineage lineage,
        ReplayStart start,
        @Nullable Checkpoint checkpoint,
        List<byte[]> journal,
        Entry.@Nullable Invoked queuedCall) {
    /** Returns a call that is stored as waiting in an agent's queue. Blocks. */
    public static Entry.@Nullable Invoked queuedCall(Store store, Owner owner, long invocation) {
        byte[] stored = store.get(CallQueue.key(owner, invocation));
        return stored == null ? null : CallQueue.decode(invocation, stored);
    }

    /** Returns all the calls that wait for an agent. Blocks. */
    public static List<Entry.Invoked> queuedCalls(Store store, Owner owner) {
        return CallQueue.read(store, owner);
    }

    void storeLocked(Partition partition) {
        partition.records().put(AgentRecord.key(owner), AgentRecord.CODEC, record);
        start.storeLocked(partition, owner, checkpoint);
        lineage.storeLocked(partition, owner);
        // A copy of the same name may have been deleted.
        partition.records().delete(TrimPoint.key(owner));
        partition.writeLocked(journal.stream().mapToLong(page -> page.length).sum(), batch -> {
            for (int page = 0; page < journal.size(); page++) {
                batch.put(JournalPage.key(owner, page).bytes(), journal.get(page));
            }
            if (queuedCall != null) {
                batch.put(CallQueue.key(owner, queuedCall.invocation()), CallQueue.encode(queuedCall));
            }
        });
    }
}
