package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Owner;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.ErasureWatch;
import dev.weir.engine.journal.Format1Digests;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.engine.task.Runaway;
import dev.weir.store.Store;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What an agent needs from the store before it can run.
 *
 * @param record null if the agent does not exist. Its calls then follow those of any deleted agent of its name
 * @param type null if its code is not deployed
 * @param quarantine one that holds for this code, be it stored or yet to be
 */
record StoredAgent(
        @Nullable AgentRecord record,
        StoredJournal journal,
        @Nullable AgentType type,
        @Nullable Lifecycle lifecycle,
        List<Entry.Invoked> calls,
        @Nullable Quarantine quarantine,
        boolean hasQuarantineRecord,
        ErasureWatch.Wishes erasures) {
    /** Blocks. */
    static StoredAgent read(Store store, Owner owner, AgentServices services) {
        byte[] bytes = store.get(AgentRecord.key(owner).bytes());
        if (bytes == null) {
            ReplayStart first =
                    new ReplayStart(0, 0, TrimPoint.load(store, owner).lastCall(), false, 0);
            return new StoredAgent(
                    null,
                    StoredJournal.empty(owner, first),
                    null,
                    null,
                    List.of(),
                    null,
                    false,
                    ErasureWatch.Wishes.NONE);
        }
        AgentRecord record = AgentRecord.CODEC.decode(bytes);
        StoredJournal journal = StoredJournal.load(store, owner);
        AgentType type = services.catalog().at(record.type(), journal.start().revision());
        // Code that no revision names, or that stands in for one that is not kept, may not be the code that wrote the
        // journal.
        boolean mayBeOtherCode = type != null
                && (type.revision() == 0 || type.revision() != journal.start().revision());
        Lifecycle lifecycle = Lifecycle.load(store, owner);
        // A quarantined agent has work to do, so most loads are spared this read.
        Quarantine stored =
                lifecycle == null || lifecycle instanceof Lifecycle.Asleep ? null : Quarantine.load(store, owner);
        return new StoredAgent(
                record,
                mayBeOtherCode && !services.limits().acceptsFormat1Changes()
                        ? Format1Digests.addTo(journal, store)
                        : journal,
                type,
                lifecycle,
                CallQueue.read(store, owner),
                type == null ? null : holding(stored, services.suspects().conviction(owner), type, services),
                stored != null,
                ErasureWatch.Wishes.load(store, owner));
    }

    private static @Nullable Quarantine holding(
            @Nullable Quarantine stored, @Nullable Runaway conviction, AgentType type, AgentServices services) {
        if (conviction != null) {
            return new Quarantine(
                    requireNonNull(conviction.getMessage()),
                    conviction.call(),
                    Quarantine.conditionsOf(type, services.limits()),
                    0,
                    0);
        }
        return stored != null
                        && stored.presumedBy() != services.suspects().process()
                        && stored.conditions() == Quarantine.conditionsOf(type, services.limits())
                ? stored
                : null;
    }

    /** What has been read into memory. */
    long sizeBytes() {
        Checkpoint checkpoint = journal.checkpoint();
        return (checkpoint == null ? 0 : checkpoint.sizeBytes())
                + calls.stream().mapToLong(call -> call.arguments().length).sum();
    }
}
