package dev.weir.engine.fork;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.execution.Inspection;
import dev.weir.engine.execution.StepNames;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Runaway;
import dev.weir.engine.upgrade.UpgradeCheck;
import dev.weir.engine.upgrade.UpgradePlan;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a cut by running a throwaway instance of the agent from the checkpoint before it, on the revision that wrote that
 * stretch. It reads the origin's streams and writes nothing.
 */
public final class ForkReplay {
    private static final Logger LOG = LoggerFactory.getLogger(ForkReplay.class);

    private final Partition partition;
    private final StoredHistory origin;
    private final AgentType type;
    private final StreamRef stream;
    private final long cut;
    private final Map<StreamRef, PortState.Input> inherited;
    private final ForkAdmission admission;
    /** Guarded by the partition's lock. */
    private long copiedBytes;

    private ForkReplay(
            StoredHistory origin,
            AgentType type,
            StreamRef stream,
            long cut,
            Map<StreamRef, PortState.Input> inherited,
            ForkAdmission admission) {
        this.inherited = inherited;
        this.partition = origin.partition();
        this.origin = origin;
        this.type = type;
        this.stream = stream;
        this.cut = cut;
        this.admission = admission;
    }

    /**
     * Finds the cut at a durable position of one of the agent's streams. Stream 0 of an operation stands for the step that
     * began it, and that copy goes on with its origin's code. Any other does new work only on the current code. Blocks.
     */
    public static CompletableFuture<Cut> find(
            LoadedPartition loaded, AgentRecord agent, StreamId stream, long cut, ForkAdmission admission) {
        Map<StreamRef, PortState.Input> inherited = new HashMap<>();
        StoredJournal journal = journalBefore(loaded.partition().store(), stream, cut, inherited)
                .withoutAudit();
        Catalog catalog = loaded.agents().catalog();
        AgentType type = catalog.at(agent.type(), journal.start().revision());
        if (type == null) {
            throw refusalFor(new Fault("its type is not deployed", null));
        }
        AgentType current = stream.ref().isOfOperation() ? null : catalog.current(agent.type());
        ForkReplay replay = new ForkReplay(
                new StoredHistory(loaded.streams(), agent, journal), type, stream.ref(), cut, inherited, admission);
        return current == null || current.revision() == type.revision()
                ? replay.findCut(null)
                : replay.findCutFor(current);
    }

    /** If the journal is an ancestor's, {@code inherited} gets how much of each input the agent has in common with that. */
    private static StoredJournal journalBefore(
            Store store, StreamId stream, long cut, Map<StreamRef, PortState.Input> inherited) {
        StreamRef ref = stream.ref();
        if (!ref.isOfOperation()) {
            // What a copy did before its first checkpoint, the agent that it was made from did.
            for (Owner owner = stream.owner(); ; ) {
                Lineage lineage = Lineage.of(store, owner);
                StoredJournal found = StoredJournal.loadBefore(
                        store,
                        owner,
                        ref.invocation(),
                        call -> ForkPointFinder.isBefore(call, ref, cut),
                        lineage != null);
                if (found != null) {
                    return found;
                }
                for (PortState.Input input : inputsAtStart(store, owner, ref.invocation())) {
                    inherited.merge(
                            new StreamRef(ref.invocation(), input.index()),
                            input,
                            (later, earlier) -> earlier.arrived() < later.arrived()
                                            || (earlier.arrived() == later.arrived() && earlier.ending() == null)
                                    ? earlier
                                    : later);
                }
                owner = requireNonNull(lineage).source();
            }
        }
        StoredJournal latest = StoredJournal.load(store, stream.owner());
        Checkpoint checkpoint = latest.checkpoint();
        if (checkpoint != null && checkpoint.lastOperation() >= -ref.invocation()) {
            throw new Refusal(Refusal.Reason.CONFLICT, "The agent has given the fork up.");
        }
        return latest;
    }

    /** Returns how far the inputs of a call had arrived when a copy began. Blocks. */
    private static List<PortState.Input> inputsAtStart(Store store, Owner copy, long invocation) {
        Checkpoint first = new ReplayStart(0, 0, 0, true, 0).checkpoint(store, copy);
        if (first == null) {
            throw TrimPoint.passed();
        }
        OpenCall call = first.call(invocation);
        if (call != null) {
            return call.ports().stream()
                    .filter(PortState.Input.class::isInstance)
                    .map(PortState.Input.class::cast)
                    .toList();
        }
        // The call was over by then, so its streams have not changed since.
        List<PortState.Input> inputs = new ArrayList<>();
        Scans.forEach(store, Table.HEADS.key(copy).fixed(invocation).toKey(), stored -> {
            StreamRef ref =
                    StreamId.readKey(new In(stored.key(), Table.PREFIX_BYTES)).ref();
            StreamHead head = StreamHead.CODEC.decode(stored.value());
            if (ref.isInput()) {
                inputs.add(new PortState.Input(ref.index(), 0, head.tail(), head.ending(), false, true));
            }
        });
        return inputs;
    }

    private CompletableFuture<Cut> findCut(@Nullable RestWatch rests) {
        CompletableFuture<Cut> found = new CompletableFuture<>();
        partition.locked(() -> {
            partition.requireOpen();
            Checkpoint start = origin.journal().checkpoint();
            charge(start == null ? 0 : start.sizeBytes());
            ForkPointFinder finder = new ForkPointFinder(
                    partition,
                    origin.journal(),
                    stream,
                    cut,
                    inherited,
                    rests == null ? new RestWatch(-1) : rests,
                    this::charge);
            Execution execution = prepare(finder, found, cause -> {
                try {
                    if (!(cause instanceof ForkPointFinder.Reached)) {
                        throw refusalFor(cause);
                    }
                    return finder.finish(type.revision());
                } finally {
                    admission.copied(copiedBytes);
                    copiedBytes = 0;
                }
            });
            if (rests != null) {
                rests.watch(execution);
            }
            execution.start(null);
        });
        return found;
    }

    private void charge(long bytes) {
        admission.copy(bytes, copiedBytes + bytes);
        copiedBytes += bytes;
    }

    /** Returns an execution whose end, whatever its cause, completes a future outside the lock. */
    private <T> Execution prepare(ForkPointFinder finder, CompletableFuture<T> outcome, Function<Throwable, T> onEnd) {
        partition.requireOpen();
        Execution execution = new Execution(type, origin.with(finder.start()), finder, Execution.Links.NONE, false);
        Consumer<Throwable> end = cause -> {
            execution.stop();
            try {
                T value = onEnd.apply(cause);
                partition.runInBackground(() -> outcome.complete(value));
            } catch (Refusal refusal) {
                partition.runInBackground(() -> outcome.completeExceptionally(refusal));
            }
        };
        partition.whileOpen(outcome, end::accept);
        partition.onOutcome(execution.halted(), (cause, _) -> end.accept(requireNonNull(cause)));
        return execution;
    }

    /** The less of the past the current code has to replay, the less it can differ in. */
    private CompletableFuture<Cut> findCutFor(AgentType current) {
        RestWatch rests = new RestWatch(-1);
        return findCut(rests)
                .thenCompose(whole -> rests.lastRest() < 0
                        ? CompletableFuture.completedFuture(whole)
                        : inspectAt(rests.lastRest())
                                .thenApply(rest -> rest.checkpoint() != null
                                        ? whole.on(
                                                type.revision(),
                                                rest.checkpoint(),
                                                rests.journalAfter(rest.checkpoint(), partition.platform()::nowMillis))
                                        : whole))
                .thenCompose(shortest -> moveTo(current, shortest));
    }

    private CompletableFuture<Inspection> inspectAt(long rest) {
        CompletableFuture<Inspection> found = new CompletableFuture<>();
        RestWatch rests = new RestWatch(rest);
        partition.locked(() -> {
            Execution execution = prepare(
                    new ForkPointFinder(partition, origin.journal(), stream, cut, inherited, rests, _ -> {}),
                    found,
                    cause -> {
                        throw refusalFor(cause);
                    });
            rests.watch(execution);
            partition.onOutcome(rests.stopped().thenCompose(_ -> execution.inspect(false)), (inspection, _) -> {
                partition.locked(() -> execution.stop());
                partition.runInBackground(() -> found.complete(requireNonNull(inspection)));
            });
            execution.start(null);
        });
        return found;
    }

    private CompletableFuture<Cut> moveTo(AgentType current, Cut found) {
        StoredHistory copy = origin.with(StoredJournal.of(origin.owner(), found.checkpoint(), found.journal()));
        return new UpgradeCheck(copy, type, current).planWithoutOwnCode().thenApply(plan -> {
            if (plan instanceof UpgradePlan.ByReplay(Checkpoint checkpoint)) {
                return found.on(current.revision(), checkpoint, found.journal());
            }
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "A fork does new work only on the current code, which cannot go on from this point: "
                            + plan.reason() + ". Fork at a point where all its streams wait for their input.");
        });
    }

    private static Refusal refusalFor(Throwable cause) {
        if (cause instanceof Refusal refusal) {
            return refusal;
        }
        if (cause instanceof StoreException && !(cause instanceof StoreDamagedException)) {
            return new Refusal(
                    Refusal.Reason.UNAVAILABLE, "The agent's past cannot be read from the store. Retry later.");
        }
        if (cause instanceof Runaway) {
            return new Refusal(
                    Refusal.Reason.UNAVAILABLE, "The server lacks the memory to replay the agent's past. Retry later.");
        }
        if (!(cause instanceof Fault)) {
            LOG.error("An agent could not be replayed for a fork", cause);
        }
        String why = cause instanceof Fault
                ? StepNames.withoutAdvice(requireNonNull(cause.getMessage()))
                : "it could not run. See the server's log";
        return new Refusal(Refusal.Reason.PAUSED, "The agent cannot be forked: " + why + ".");
    }
}
