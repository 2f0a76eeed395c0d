package dev.weir.engine.retention;

import dev.weir.engine.agent.Agent;
import dev.weir.engine.agent.LoadMode;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.session.Call;
import dev.weir.engine.session.Calls;
import dev.weir.engine.stream.Stream;
import dev.weir.protocol.streams.Ending;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;

/** What an operator does to an agent that is stuck. */
public final class Interventions {
    private final Partitions partitions;

    /** What a call was when it was to be cancelled. */
    public enum Stage {
        QUEUED,
        RUNNING,
        OVER
    }

    public Interventions(Partitions partitions) {
        this.partitions = partitions;
    }

    public static Refusal noSuchAgent() {
        return new Refusal(Refusal.Reason.NOT_FOUND, "There is no such agent. See 'weir agent list'.");
    }

    /** Has a paused agent replay afresh, and refuses with its reason if it pauses again, be that in the work which it had left unfinished. Any other is only loaded.
     * With {@code accept}, values that differ from those in its journal are no reason to pause.
     */
    public CompletableFuture<Boolean> resume(Owner owner, boolean accept) {
        LoadedPartition loaded = partitions.of(owner);
        return loaded.partition()
                .submit(() -> {
                    loaded.agents().retry(owner, LoadMode.resuming(accept));
                    return true;
                })
                .thenCompose(_ -> loaded.partition().submit(() -> {
                    // This moves it to the current revision if that is what it waits for.
                    var _ = existing(loaded, owner).type();
                    loaded.agents().wake(owner);
                    return true;
                }))
                .thenCompose(_ -> awaitTurn(loaded, owner));
    }

    /** Waits until the agent's code has got through the turn that it is in, and refuses if it pauses instead. */
    private static CompletableFuture<Boolean> awaitTurn(LoadedPartition loaded, Owner owner) {
        Partition partition = loaded.partition();
        return partition
                .<Supplier<CompletableFuture<Boolean>>>peek(
                        () -> existing(loaded, owner).turnOver()::copy)
                .thenCompose(Supplier::get)
                .thenComposeAsync(
                        over -> over ? partition.submit(() -> true) : awaitTurn(loaded, owner),
                        partition::runInBackground);
    }

    /** Cancels a call's result and its open streams. One that waits never starts, and a running body is made to throw. One whose code
     * has run away throws at its last step.
     */
    public CompletableFuture<Stage> cancel(Calls.Accepted call) {
        LoadedPartition loaded = partitions.of(call.owner());
        return loaded.partition()
                .<Supplier<CompletableFuture<Stage>>>submit(() -> {
                    Agent agent = existing(loaded, call.owner());
                    if (withdraw(loaded, agent, call)) {
                        return () -> CompletableFuture.completedFuture(Stage.QUEUED);
                    }
                    if (!agent.isQuarantinedFor(call.invocation())) {
                        return () -> cancelStarted(loaded, call);
                    }
                    loaded.agents().retry(call.owner(), LoadMode.aborting(call.invocation()));
                    return () -> awaitTurn(loaded, call.owner())
                            .thenCompose(_ -> cancelStarted(loaded, call))
                            .thenApply(_ -> Stage.RUNNING);
                })
                .thenCompose(Supplier::get);
    }

    private static CompletableFuture<Stage> cancelStarted(LoadedPartition loaded, Calls.Accepted call) {
        record Found(Stage stage, boolean isInCode) {}
        return loaded.partition()
                .submit(() -> {
                    Agent agent = existing(loaded, call.owner());
                    if (!agent.invocations().isUnfinished(call.invocation())) {
                        return new Found(Stage.OVER, false);
                    }
                    Calls.abandonLocked(loaded, call, List.of());
                    agent.invocations().cancelBody(call.invocation());
                    return new Found(Stage.RUNNING, agent.cancelled(call.invocation()));
                })
                .thenCompose(found -> found.isInCode()
                        ? awaitTurn(loaded, call.owner()).thenApply(_ -> found.stage())
                        : CompletableFuture.completedFuture(found.stage()));
    }

    /** Cancels the call with a key, and gives true, only if it has not started. */
    public CompletableFuture<Boolean> withdraw(Owner owner, Call.Once key) {
        LoadedPartition loaded = partitions.of(owner);
        return loaded.partition().submit(() -> {
            long number = Calls.numberOf(loaded, owner, key);
            return number > 0
                    && loaded.agents().exists(owner)
                    && withdraw(loaded, loaded.agents().get(owner), new Calls.Accepted(owner, number));
        });
    }

    private static boolean withdraw(LoadedPartition loaded, Agent agent, Calls.Accepted call) {
        Entry.Invoked queued = agent.queued(call.invocation());
        if (queued != null && !queued.isWithdrawn()) {
            List<Stream> streams = loaded.streams()
                    .getAll(agent.streamsOf(queued).stream().map(call::stream).toList());
            loaded.partition().requireRoomLocked();
            streams.forEach(stream -> stream.end(Ending.CANCELLED));
            agent.withdraw(queued);
        }
        return queued != null;
    }

    private static Agent existing(LoadedPartition loaded, Owner owner) {
        if (!loaded.agents().exists(owner)) {
            throw noSuchAgent();
        }
        return loaded.agents().get(owner);
    }
}
