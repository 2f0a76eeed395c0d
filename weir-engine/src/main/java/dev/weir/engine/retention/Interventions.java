package dev.weir.engine.retention;

import dev.weir.engine.agent.Agent;
import dev.weir.engine.core.Owner;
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

    /** Has a paused agent replay afresh, and refuses with its reason if it pauses again. Any other is only loaded.
     * With {@code accept}, values that differ from those in its journal are no reason to pause.
     */
    public CompletableFuture<Boolean> resume(Owner owner, boolean accept) {
        LoadedPartition loaded = partitions.of(owner);
        return loaded.partition()
                .submit(() -> {
                    loaded.agents().retry(owner, accept);
                    return true;
                })
                .thenCompose(_ -> loaded.partition().submit(() -> {
                    // This moves it to the current revision if that is what it waits for.
                    var _ = existing(loaded, owner).type();
                    loaded.agents().wake(owner);
                    return true;
                }));
    }

    /** Cancels a call's result and its open streams. One that waits never starts, and a running body is made to throw. */
    public CompletableFuture<Stage> cancel(Calls.Accepted call) {
        LoadedPartition loaded = partitions.of(call.owner());
        return loaded.partition().submit(() -> {
            Agent agent = existing(loaded, call.owner());
            if (withdraw(loaded, agent, call)) {
                return Stage.QUEUED;
            }
            if (!agent.invocations().isUnfinished(call.invocation())) {
                return Stage.OVER;
            }
            Calls.abandonLocked(loaded, call, List.of());
            agent.invocations().cancelBody(call.invocation());
            return Stage.RUNNING;
        });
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
