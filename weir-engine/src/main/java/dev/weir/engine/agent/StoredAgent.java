package dev.weir.engine.agent;

import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.execution.ReplayStart;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent needs from the store before it can replay.
 *
 * @param record null if the agent does not exist. Its era then follows the calls of any deleted agent of its name
 * @param type null if its code is not deployed
 */
record StoredAgent(
        @Nullable AgentRecord record,
        ReplayStart era,
        @Nullable AgentType type,
        List<Entry.Invoked> calls) {

    /** Blocks. */
    static StoredAgent read(Store store, Owner owner, Catalog catalog) {
        byte[] bytes = store.get(AgentRecord.key(owner).bytes());
        if (bytes == null) {
            return new StoredAgent(
                    null, new ReplayStart(TrimPoint.load(store, owner).lastCall(), 0, 0), null, List.of());
        }
        AgentRecord record = AgentRecord.CODEC.decode(bytes);
        ReplayStart era = ReplayStart.latest(store, owner);
        return new StoredAgent(record, era, catalog.at(record.type(), era.revision()), CallQueue.read(store, owner));
    }
}
