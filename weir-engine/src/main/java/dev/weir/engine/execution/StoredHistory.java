package dev.weir.engine.execution;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.stream.Streams;

/** What an execution starts from. The streams that it reads are those of the journal's owner. */
public record StoredHistory(Streams streams, AgentRecord record, StoredJournal journal) {
    public Partition partition() {
        return streams.partition();
    }

    public Owner owner() {
        return journal.owner();
    }

    public StoredHistory with(StoredJournal other) {
        return new StoredHistory(streams, record, other);
    }
}
