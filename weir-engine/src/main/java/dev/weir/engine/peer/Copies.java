package dev.weir.engine.peer;

import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.agent.AgentId;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.fork.Cut;
import dev.weir.engine.fork.ForkReplay;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.operation.Confinement;
import dev.weir.engine.stream.ForkReference;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Makes the phantoms that agents fork themselves into. */
public final class Copies {
    private final Partitions partitions;
    private final ForkAdmission admission;

    public Copies(Partitions partitions, ForkAdmission admission) {
        this.partitions = partitions;
        this.admission = admission;
    }

    /** Stores the copy unless it exists, with the origin's journal up to the step that began an operation. */
    CompletableFuture<Boolean> ensure(AgentRecord origin, Owner owner, long operation, AgentId copy) {
        LoadedPartition loaded = partitions.of(owner);
        Partition partition = loaded.partition();
        StreamId cutAt = new StreamId(owner, StreamRef.ofOperation(operation, 0));
        return partition
                .submit(() -> {
                    if (loaded.agents().exists(copy.owner())) {
                        return true;
                    }
                    admission.admit(loaded.nowMillis());
                    return false;
                })
                .thenComposeAsync(
                        exists -> exists
                                ? CompletableFuture.completedFuture(true)
                                : ForkReplay.find(loaded, origin, cutAt, 0, admission)
                                        .thenComposeAsync(
                                                cut -> store(loaded, owner, cut, copy, origin.confinement()),
                                                partition::runInBackground),
                        partition::runInBackground);
    }

    /** Blocks. */
    private static CompletableFuture<Boolean> store(
            LoadedPartition loaded, Owner origin, Cut cut, AgentId copy, @Nullable Confinement confinement) {
        Partition partition = loaded.partition();
        Map<StreamRef, StreamHead> heads = cut.headsOfOtherSessions(partition.store());
        AgentRecord record = copy.toRecord("").with(confinement);
        return partition.submit(() -> {
            if (!loaded.agents().exists(copy.owner())) {
                cut.requireKept(loaded.streams());
                partition.requireRoomLocked();
                ForkReference.takeLocked(partition, copy.owner(), heads.values());
                heads.forEach((ref, head) -> head.storeLocked(partition, new StreamId(copy.owner(), ref)));
                loaded.agents().adopt(cut.toCopy(copy.owner(), record, new Lineage(origin, null), null));
            }
            return true;
        });
    }
}
