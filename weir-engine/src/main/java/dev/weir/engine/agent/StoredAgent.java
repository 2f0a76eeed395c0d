package dev.weir.engine.agent;

import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.Format1Digests;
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
    static StoredAgent read(Store store, Owner owner, AgentServices services) {
        byte[] bytes = store.get(AgentRecord.key(owner).bytes());
        if (bytes == null) {
            ReplayStart first =
                    new ReplayStart(0, 0, TrimPoint.load(store, owner).lastCall(), false, 0);
            return new StoredAgent(null, StoredJournal.empty(owner, first), null, null, List.of());
        }
        AgentRecord record = AgentRecord.CODEC.decode(bytes);
        StoredJournal journal = StoredJournal.load(store, owner);
        AgentType type = services.catalog().at(record.type(), journal.start().revision());
        // Code that no revision names, or that stands in for one that is not kept, may not be the code that wrote the
        // journal.
        boolean mayBeOtherCode = type != null
                && (type.revision() == 0 || type.revision() != journal.start().revision());
        return new StoredAgent(
                record,
                mayBeOtherCode && !services.limits().acceptsFormat1Changes()
                        ? Format1Digests.addTo(journal, store)
                        : journal,
                type,
                Lifecycle.load(store, owner),
                CallQueue.read(store, owner));
    }
}
