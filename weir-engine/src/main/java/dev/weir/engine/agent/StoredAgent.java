package dev.weir.engine.agent;

import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent needs from the store before it can run.
 *
 * @param record null if the agent does not exist. Its calls then follow those of any deleted agent of its name
 * @param type null if its code is not deployed
 */
record StoredAgent(
        @Nullable AgentRecord record,
        StoredJournal journal,
        @Nullable AgentType type,
        @Nullable Lifecycle lifecycle,
        List<Entry.Invoked> calls) {
    /** Blocks. */
    static StoredAgent read(Store store, Owner owner, Catalog catalog) {
        byte[] bytes = store.get(AgentRecord.key(owner).bytes());
        if (bytes == null) {
            ReplayStart first =
                    new ReplayStart(0, 0, TrimPoint.load(store, owner).lastCall(), false, 0);
            return new StoredAgent(null, StoredJournal.empty(owner, first), null, null, List.of());
        }
        AgentRecord record = AgentRecord.CODEC.decode(bytes);
        StoredJournal journal = StoredJournal.load(store, owner);
        return new StoredAgent(
                record,
                journal,
                catalog.at(record.type(), journal.start().revision()),
                Lifecycle.load(store, owner),
                CallQueue.read(store, owner));
    }
}
