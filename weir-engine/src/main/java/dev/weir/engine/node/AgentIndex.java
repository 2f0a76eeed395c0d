package dev.weir.engine.node;

import dev.weir.engine.agent.AgentStatus;
import dev.weir.engine.agent.Lifecycle;
import dev.weir.engine.agent.Quarantine;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.upgrade.DryRun;
import dev.weir.engine.upgrade.UpgradeCheck;
import dev.weir.engine.upgrade.UpgradePlan;
import dev.weir.store.Store;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Looks at the stored agents without waking any. Its methods block. */
public final class AgentIndex {

    private final Partitions partitions;

    private final PartitionRpc.Procedure<Owner, AgentStatus> presence;

    /** It is asked with any owner of the partition. */
    private final PartitionRpc.Procedure<Owner, List<Owner>> pausedIn;

    public record Found(Owner owner, AgentRecord record, long revision, AgentStatus status) {}

    public AgentIndex(Partitions partitions, PartitionRpc rpc) {
        this.partitions = partitions;
        this.presence = rpc.define(
                "presence", new Codec<>(Owner::write, Owner::read), AgentStatus.CODEC, owner -> owner, owner -> {
                    LoadedPartition loaded = partitions.of(owner);
                    return loaded.partition().submit(() -> loaded.agents().status(owner));
                });
        this.pausedIn = rpc.define(
                "paused",
                new Codec<>(Owner::write, Owner::read),
                new Codec<>((out, owners) -> out.list(owners, Owner::write), in -> in.list(Owner::read)),
                owner -> owner,
                owner -> {
                    LoadedPartition loaded = partitions.of(owner);
                    return loaded.partition().peek(() -> loaded.agents().paused());
                });
    }

    /** Returns up to {@code count} of the agents that pass a test, in the order of their owners, starting after one. */
    public List<Found> page(@Nullable Owner after, Predicate<AgentRecord> wanted, int count) {
        List<CompletableFuture<Found>> found =
                Scans.acrossPartitions(partitions.store(), Table.AGENTS, after, count, entry -> {
                    AgentRecord record = AgentRecord.CODEC.decode(entry.value());
                    return wanted.test(record) ? describe(new Key(entry.key()).owner(), record) : null;
                });
        return found.stream().map(CompletableFuture::join).toList();
    }

    /** Returns the agents that any node knows to be paused, in the order of their owners. */
    public List<Found> paused() {
        return IntStream.range(0, Partition.COUNT)
                .mapToObj(number ->
                        pausedIn.ask(new Owner((long) number << 56, 0)).exceptionally(_ -> List.of()))
                .toList()
                .stream()
                .flatMap(owners -> owners.join().stream())
                .sorted(Comparator.comparing(Owner::toString))
                .map(this::find)
                .filter(Objects::nonNull)
                .toList();
    }

    public @Nullable Found find(Owner owner) {
        byte[] stored = partitions.store().get(AgentRecord.key(owner).bytes());
        return stored == null
                ? null
                : describe(owner, AgentRecord.CODEC.decode(stored)).join();
    }

    /** Counts those of this node. */
    public long pausedCount() {
        return partitions.measure(loaded -> loaded.agents().paused().size()).sum();
    }

    /** An agent whose partition is moving is in nobody's memory. */
    private CompletableFuture<Found> describe(Owner owner, AgentRecord record) {
        long revision = ReplayStart.latest(partitions.store(), owner).revision();
        String pause =
                Lifecycle.load(partitions.store(), owner) instanceof Lifecycle.Paused paused ? paused.reason() : null;
        return presence.ask(owner)
                .exceptionally(_ -> AgentStatus.STORED)
                .thenApply(now ->
                        new Found(owner, record, revision, now.inMemory() ? now : new AgentStatus(false, pause, null)));
    }

    /** Tries other code on what an agent has stored, and changes nothing. */
    public CompletableFuture<UpgradePlan> plan(Found agent, AgentType offered) {
        return withHistory(agent, (stored, own) -> new UpgradeCheck(stored, own, offered).plan());
    }

    /** Finds out, by a dry run if need be, what keeps an agent from having a checkpoint of its present state. */
    public CompletableFuture<Optional<String>> checkpointObstacle(Found agent) {
        return withHistory(
                agent,
                (stored, own) -> own == null || stored.journal().stretch().isEmpty()
                        ? CompletableFuture.completedFuture(Optional.empty())
                        : DryRun.of(stored, own, false).thenApply(verdict -> switch (verdict) {
                            case DryRun.Fit fit -> Optional.ofNullable(fit.end().obstacle());
                            case DryRun.Unfit(String why) -> Optional.of("its replay fails: " + why);
                        }));
    }

    /** Another node may be writing the agent, so its streams' heads are read only after its journal. */
    private <T> CompletableFuture<T> withHistory(
            Found agent, BiFunction<StoredHistory, @Nullable AgentType, CompletableFuture<T>> work) {
        Store store = partitions.store();
        return CompletableFuture.completedFuture(agent.owner())
                .thenComposeAsync(
                        owner -> {
                            StoredJournal journal = StoredJournal.load(store, owner);
                            return work.apply(
                                            new StoredHistory(
                                                    partitions.forReading(owner).streams(), agent.record(), journal),
                                            // Code that has run away would do so again in a dry run.
                                            Quarantine.load(store, owner) != null
                                                    ? null
                                                    : partitions
                                                            .catalog()
                                                            .at(
                                                                    agent.record()
                                                                            .type(),
                                                                    journal.start()
                                                                            .revision()))
                                    .exceptionallyComposeAsync(
                                            // What lies behind a later checkpoint may have been erased meanwhile.
                                            failure -> StoredJournal.load(store, owner)
                                                                    .firstPage()
                                                            > journal.firstPage()
                                                    ? withHistory(agent, work)
                                                    : CompletableFuture.failedFuture(failure),
                                            partitions.platform()::runInBackground);
                        },
                        partitions.platform()::runInBackground);
    }
}
