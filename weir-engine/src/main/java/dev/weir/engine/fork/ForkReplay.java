package dev.weir.engine.fork;

import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.execution.ReplayStart;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.Replay;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.task.Fault;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a throwaway instance of an agent on its journal up to a cut. It reads the origin's streams and writes nothing. */
public final class ForkReplay implements Execution.Keeper {
    private static final Logger LOG = LoggerFactory.getLogger(ForkReplay.class);

    private final Partition partition;
    private final ForkAdmission admission;
    private final ForkPointFinder finder;
    private final CompletableFuture<Cut> found = new CompletableFuture<>();
    private final Execution run;
    private final long revision;
    private long copiedBytes;

    private ForkReplay(
            LoadedPartition loaded,
            AgentRecord agent,
            AgentType type,
            ReplayStart era,
            StreamId stream,
            long cut,
            ForkAdmission admission) {
        this.revision = type.revision();
        this.partition = loaded.partition();
        this.admission = admission;

        this.finder = new ForkPointFinder(
                new Replay(partition, stream.owner(), era.firstPage()),
                era,
                stream.ref(),
                cut,
                loaded::nowMillis,
                bytes -> {
                    admission.copy(bytes, copiedBytes + bytes);
                    copiedBytes += bytes;
                });
        this.run = new Execution(type, agent, stream.owner(), loaded.streams(), finder, this);
    }

    /** Finds the cut at a durable position of one of the agent's streams. Stream 0 of an operation stands for the step that began it. Blocks. */
    public static CompletableFuture<Cut> find(
            LoadedPartition loaded, AgentRecord agent, StreamId stream, long cut, ForkAdmission admission) {
        Store store = loaded.partition().store();
        ReplayStart era = stream.ref().isOfOperation()
                ? ReplayStart.latest(store, stream.owner())
                : ReplayStart.ofInvocation(store, stream.owner(), stream.ref().invocation());
        AgentType type = loaded.agents().catalog().at(agent.type(), era.revision());
        if (type == null) {
            throw refusalFor(new Fault("its type is not deployed", null));
        }
        synchronized (loaded.partition()) {
            loaded.partition().requireOpen();
            ForkReplay forkReplay = new ForkReplay(loaded, agent, type, era, stream, cut, admission);
            loaded.partition().whileOpen(forkReplay.found, forkReplay::abandon);
            forkReplay.run.proceed();
            return forkReplay.found;
        }
    }

    private void abandon(Refusal reason) {
        run.stop();
        halted(reason);
    }

    @Override
    public Entry.@Nullable Invoked takeCall() {
        return null;
    }

    @Override
    public Peers newPeers() {
        throw new IllegalStateException("A rehearsal is never live");
    }

    @Override
    public void halted(Throwable cause) {
        Runnable answer;
        try {
            if (!(cause instanceof ForkPointFinder.Reached)) {
                throw refusalFor(cause);
            }
            Cut cut = finder.finish(revision);
            answer = () -> found.complete(cut);
        } catch (Refusal refusal) {
            answer = () -> found.completeExceptionally(refusal);
        }
        admission.copied(copiedBytes);
        copiedBytes = 0;
        partition.platform().runInBackground(answer);
    }

    private static Refusal refusalFor(Throwable cause) {
        if (cause instanceof Refusal refusal) {
            return refusal;
        }
        if (cause instanceof StoreException && !(cause instanceof StoreDamagedException)) {
            return new Refusal(
                    Refusal.Reason.UNAVAILABLE, "The agent's past cannot be read from the store. Retry later.");
        }
        if (!(cause instanceof Fault)) {
            LOG.error("An agent could not be replayed for a fork", cause);
        }
        String why = cause instanceof Fault ? cause.getMessage() : "it could not run. See the server's log";
        return new Refusal(Refusal.Reason.PAUSED, "The agent cannot be forked: " + why + ".");
    }
}
