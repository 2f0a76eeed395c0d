package dev.weir.engine.upgrade;

import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.ReplayStart;
import dev.weir.engine.stream.Streams;

/**
 * What is stored of an agent, for a dry run to read.
 *
 * @param endPage where to stop in a journal that another node adds to, since this one sees each stream's head only once
 */
public record StoredHistory(Streams streams, Owner owner, AgentRecord record, ReplayStart era, long endPage) {
    public StoredHistory(Streams streams, Owner owner, AgentRecord record, ReplayStart era) {
        this(streams, owner, record, era, Long.MAX_VALUE);
    }
}
