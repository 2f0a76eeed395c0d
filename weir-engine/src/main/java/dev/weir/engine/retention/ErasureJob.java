package dev.weir.engine.retention;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.inspect.AgentView;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.ErasureRequest;
import dev.weir.engine.journal.ErasureWatch;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.stream.ForkReference;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import java.util.stream.Gatherers;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Works on one {@link ErasureRequest}. No replay reads an output, so that goes at once. An input goes as far as the latest
 * checkpoint has read it, and what the call's operations have left goes once that checkpoint is done with the deleted streams.
 * Each step first turns readers and forks away and then deletes, and may be repeated after a crash.
 */
final class ErasureJob {
    private static final Logger LOG = LoggerFactory.getLogger(ErasureJob.class);
    private static final int STREAMS_PER_COMMIT = 64;

    private final LoadedPartition loaded;
    private final Partition partition;
    private final Store store;
    private final ErasureRequest request;
    private final Owner owner;
    private final PartitionRpc.Procedure<ErasureRequest, Boolean> send;

    /** Whether the request waits in the store. Touched by one step at a time. */
    private boolean isStored;

    /** A stream that loses its items before a position. */
    private record Target(StreamId id, long position) {}

    ErasureJob(LoadedPartition loaded, ErasureRequest request, PartitionRpc.Procedure<ErasureRequest, Boolean> send) {
        this.loaded = loaded;
        this.partition = loaded.partition();
        this.store = partition.store();
        this.request = request;
        this.owner = request.owner();
        this.send = send;
    }

    /** Blocks. Damage ends the request, since an alarm that keeps failing would hold the agent's timers up. */
    CompletableFuture<Boolean> run() {
        isStored = store.get(request.key().bytes()) != null;
        return CompletableFuture.completedFuture(true)
                .thenCompose(_ -> store.get(AgentRecord.key(owner).bytes()) == null
                        ? finish()
                        : isStored ? watchAndErase() : eraseWhatIsPassed())
                .exceptionallyCompose(failure -> {
                    if (!(Futures.unwrap(failure) instanceof StoreDamagedException damage)) {
                        return CompletableFuture.failedFuture(failure);
                    }
                    LOG.error(
                            "The deleted items of call {} of agent {} are not all erased. Delete the agent to erase them. {}",
                            request.call(),
                            owner,
                            damage.getMessage());
                    return finish();
                });
    }

    /** The request is stored and the agent told before the journal is read, so no later checkpoint goes unnoticed. */
    private CompletableFuture<Boolean> watchAndErase() {
        return tell(new ErasureWatch.Wishes(true, -1), this::eraseWhatIsPassed);
    }

    private CompletableFuture<Boolean> awaitCheckpoint() {
        if (isStored) {
            return CompletableFuture.completedFuture(true);
        }
        isStored = true;
        return Steps.then(
                partition,
                () -> {
                    partition.records().put(request.key(), Codec.MARK, true);
                    return true;
                },
                this::watchAndErase);
    }

    private CompletableFuture<Boolean> tell(ErasureWatch.Wishes wishes, Supplier<CompletableFuture<Boolean>> next) {
        return Steps.then(
                partition,
                () -> {
                    if (wishes.keptPage() >= 0) {
                        partition.records().put(ErasureWatch.key(owner), Codec.NUMBER, wishes.keptPage());
                    }
                    loaded.agents().tell(owner, wishes);
                    return true;
                },
                next);
    }

    private CompletableFuture<Boolean> eraseWhatIsPassed() {
        StoredJournal journal = latestJournal();
        Checkpoint checkpoint = journal.checkpoint();
        OpenCall open = checkpoint == null ? null : checkpoint.call(request.call());
        boolean isOver = open == null && request.call() <= journal.startOn(0).lastInvocation();
        boolean isPassed = isOver || (open != null && !request.whole());
        boolean hindersForks = false;
        List<Target> targets = new ArrayList<>();
        for (Map.Entry<StreamId, StreamHead> stream : headsOf(request.call()).entrySet()) {
            StreamRef ref = stream.getKey().ref();
            StreamHead head = stream.getValue();
            if (head.deleted() || (request.whole() && head.ending() != null)) {
                long unread =
                        isOver || !ref.isInput() ? head.tail() : checkpoint == null ? 0 : checkpoint.firstUnread(ref);
                long position = Math.min(unread, head.tail());
                targets.add(new Target(stream.getKey(), position));
                PortState port = open == null ? null : open.port(ref.index());
                isPassed &= ref.isInput() ? position == head.tail() : port == null || !port.isOpen();
                hindersForks |= ref.isInput() && position > head.first();
            }
        }
        if (targets.isEmpty() && !request.whole()) {
            return finish();
        }
        boolean ends = isPassed;
        Supplier<CompletableFuture<Boolean>> work = () -> erase(targets)
                .thenComposeAsync(
                        _ -> ends ? eraseTraces(journal) : awaitCheckpoint(), partition.platform()::runInBackground);
        return (ends || hindersForks) && journal.start().provisional() != null
                ? tell(new ErasureWatch.Wishes(false, journal.start().page()), work)
                : work.get();
    }

    /** A damaged one counts as having no checkpoint. */
    private StoredJournal latestJournal() {
        try {
            return StoredJournal.load(store, owner);
        } catch (StoreDamagedException _) {
            return StoredJournal.empty(owner, ReplayStart.FIRST);
        }
    }

    /** Every stream that has ended has its head stored. */
    private Map<StreamId, StreamHead> headsOf(long invocation) {
        Map<StreamId, StreamHead> heads = new LinkedHashMap<>();
        Scans.forEach(
                store,
                Table.HEADS.key(owner).fixed(invocation).toKey(),
                stored -> heads.put(
                        StreamId.readKey(new In(stored.key(), Table.PREFIX_BYTES)),
                        StreamHead.CODEC.decode(stored.value())));
        return heads;
    }

    private CompletableFuture<Boolean> eraseTraces(StoredJournal journal) {
        OperationTraces traces = new OperationTraces(store, journal, request.call());
        return Steps.repeat(partition, () -> {
                    OperationTraces.Found found = traces.next();
                    return found == null ? null : erase(found);
                })
                .thenCompose(_ -> finish());
    }

    private CompletableFuture<?> erase(OperationTraces.Found found) {
        List<Target> copies = new ArrayList<>();
        for (long operation : found.mayHaveStreams()) {
            headsOf(-operation).forEach((id, head) -> copies.add(new Target(id, head.tail())));
        }
        List<CompletableFuture<Boolean>> work = new ArrayList<>(List.of(erase(copies)));
        found.callees().forEach(callee -> work.add(send.ask(new ErasureRequest(callee.agent(), callee.call(), true))));
        if (!found.pages().isEmpty()) {
            work.add(partition.submit(() -> {
                partition.requireRoomLocked();
                found.pages().forEach(page -> page.replaceLocked(partition, owner));
                return true;
            }));
        }
        return CompletableFuture.allOf(work.toArray(CompletableFuture<?>[]::new));
    }

    private CompletableFuture<Boolean> erase(List<Target> targets) {
        Iterator<List<Target>> batches = targets.stream()
                .gather(Gatherers.windowFixed(STREAMS_PER_COMMIT))
                .iterator();
        return Steps.repeat(partition, () -> batches.hasNext() ? eraseTogether(batches.next()) : null);
    }

    private CompletableFuture<Boolean> eraseTogether(List<Target> targets) {
        return partition
                .submit(() -> announce(targets))
                .thenComposeAsync(freedBytes -> remove(targets, freedBytes), partition.platform()::runInBackground);
    }

    /** Returns about how many bytes go. A fork that lets go of shared items has their stream looked at again. */
    private long announce(List<Target> targets) {
        List<Stream> streams =
                loaded.streams().getAll(targets.stream().map(Target::id).toList());
        partition.requireRoomLocked();
        long freedBytes = 0;
        for (int i = 0; i < streams.size(); i++) {
            Stream stream = streams.get(i);
            StreamHead before = stream.head();
            if (!before.deleted()) {
                stream.delete();
            }
            freedBytes += stream.trim(targets.get(i).position());
            if (stream.head().first() > before.first()) {
                before.inherited()
                        .forEach(segment -> new ErasureRequest(segment.stream().owner(), request.call(), false)
                                .makeLocked(loaded.alarms()));
            }
        }
        return freedBytes;
    }

    private CompletableFuture<Boolean> remove(List<Target> targets, long freedBytes) {
        Removal removal = new Removal(store);
        removal.frees(freedBytes);
        Set<ErasureRequest> ofForks = new LinkedHashSet<>();
        for (Target target : targets) {
            removal.itemsBefore(target.id(), target.position()).forEach(share -> requestOf(share, ofForks));
        }
        return partition.submit(() -> {
            partition.requireRoomLocked();
            removal.writeLocked(partition);
            ofForks.forEach(each -> each.makeLocked(loaded.alarms()));
            return true;
        });
    }

    /** A fork in which the items have no URL needs them only up to its own next checkpoint. */
    private void requestOf(ForkReference share, Set<ErasureRequest> requests) {
        if (new AgentView(store, share.holder()).sessionOf(request.call()) == null) {
            requests.add(new ErasureRequest(share.holder(), request.call(), true));
        } else if (share.holdersHead(store).deleted()) {
            requests.add(new ErasureRequest(share.holder(), request.call(), false));
        }
    }

    private CompletableFuture<Boolean> finish() {
        if (!isStored) {
            return CompletableFuture.completedFuture(true);
        }
        return partition.submit(() -> {
            partition.requireRoomLocked();
            partition.records().delete(request.key());
            return true;
        });
    }
}
