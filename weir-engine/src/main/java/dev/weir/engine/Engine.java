package dev.weir.engine;

import dev.weir.api.internal.Initializers;
import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.access.StreamAccess;
import dev.weir.engine.agent.AgentServices;
import dev.weir.engine.agent.Format1Migration;
import dev.weir.engine.agent.Observer;
import dev.weir.engine.agent.ProcessorShare;
import dev.weir.engine.agent.Suspects;
import dev.weir.engine.attachment.Attachments;
import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Futures;
import dev.weir.engine.core.Hold;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.NodeTransport;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.StackHeadroom;
import dev.weir.engine.core.Table;
import dev.weir.engine.core.WakePermits;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.node.AgentIndex;
import dev.weir.engine.node.MetadataStore;
import dev.weir.engine.node.PartitionOwnership;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.node.StoreRelease;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.peer.Copies;
import dev.weir.engine.peer.Messaging;
import dev.weir.engine.plain.PlainStreams;
import dev.weir.engine.retention.Eraser;
import dev.weir.engine.retention.Erasures;
import dev.weir.engine.retention.Interventions;
import dev.weir.engine.retention.Retention;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.Channels;
import dev.weir.engine.session.Forks;
import dev.weir.engine.session.Schedule;
import dev.weir.engine.session.Sessions;
import dev.weir.store.Store;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The durable runtime, without any transport. Every operation returns a future that completes, on any thread, only
 * once all that it depends on is durable.
 */
public final class Engine implements AutoCloseable {
    private static final long DRAIN_POLL_MILLIS = 20;

    private final Partitions partitions;
    private final MemoryBudget memory;
    private final Calls calls;
    private final Sessions sessions;
    private final Forks forks;
    private final PlainStreams plainStreams;
    private final StreamAccess streams;

    private final Schedule schedule;
    private final Channels channels;
    private final Attachments attachments;
    private final Messaging messaging;
    private final PartitionRpc rpc;
    private final MetadataStore metadata;
    private final AgentIndex agentIndex;
    private final Eraser eraser;
    private final Erasures erasures;
    private final StoreRelease storeRelease;

    private Engine(
            Store store,
            Platform platform,
            Limits limits,
            Catalog catalog,
            Observer observer,
            @Nullable NodeTransport transport) {
        ForkAdmission admission = new ForkAdmission(limits);
        this.memory = new MemoryBudget(platform, limits);
        this.partitions = new Partitions(
                store,
                platform,
                new AgentServices(
                        limits,
                        catalog,
                        this::peersOf,
                        memory,
                        new WakePermits(platform, new Hold(store, platform)),
                        new Suspects(platform, limits),
                        new ProcessorShare(Runtime.getRuntime().availableProcessors()),
                        new Format1Migration.Progress(),
                        observer),
                transport != null);
        this.rpc = new PartitionRpc(partitions, transport);
        this.metadata = new MetadataStore(partitions, rpc);
        this.agentIndex = new AgentIndex(partitions, rpc);
        this.eraser = new Eraser(partitions);
        this.erasures = new Erasures(partitions, rpc, eraser);
        this.storeRelease = new StoreRelease(partitions, rpc);
        this.calls = new Calls(partitions);
        this.sessions = new Sessions(partitions);
        this.forks = new Forks(partitions, admission);
        this.plainStreams = new PlainStreams(partitions, rpc, admission);
        this.streams = new StreamAccess(partitions);
        this.schedule = new Schedule(partitions);
        this.channels = new Channels(partitions);
        this.attachments = new Attachments(partitions, rpc);
        this.messaging = new Messaging(partitions, rpc, calls, schedule, channels, new Copies(partitions, admission));
    }

    private Peers peersOf(Partition partition, AgentType type, AgentRecord agent, Owner owner) {
        return messaging.peersOf(partition, type, agent, owner);
    }

    /** Starts the engine, and with it the work that was unfinished when the store was last used. */
    public static Engine start(Store store, Platform platform, Limits limits, List<AgentType> types) {
        return start(store, platform, limits, Catalog.of(types), _ -> {});
    }

    public static Engine start(Store store, Platform platform, Limits limits, Catalog catalog, Observer observer) {
        return start(store, platform, limits, catalog, observer, null);
    }

    /** With a courier the store is shared, and the engine has no partitions but those that its {@link #ownership} take. */
    public static Engine start(
            Store store,
            Platform platform,
            Limits limits,
            Catalog catalog,
            Observer observer,
            @Nullable NodeTransport transport) {
        // Neither may be initialized by an agent, whose stack may be nearly full.
        Initializers.run();
        StackHeadroom.require();
        Engine engine = new Engine(store, platform, limits, catalog, observer, transport);
        engine.partitions.start(engine::ring);
        engine.storeRelease.watch();
        Duration retention = limits.retention();
        if (retention != null) {
            new Retention(engine.partitions, engine.eraser, retention).start();
        }
        return engine;
    }

    private CompletableFuture<Boolean> ring(Key record) {
        return switch (Table.of(record)) {
            case LIFECYCLES -> partitions.of(record.owner()).wake(record.owner());
            case SCHEDULED_CALLS -> schedule.start(record);
            case SESSIONS -> sessions.expire(record);
            case ERASURES -> erasures.ring(record);
            case PLAIN_STREAMS -> plainStreams.expire(record.owner());
            case ATTEMPTS -> attachments.forget(record);
            case HOLD_DEBTS -> plainStreams.releaseHold(record.owner());
            default -> throw In.damaged("an alarm is set for a record that has none");
        };
    }

    public MemoryBudget memory() {
        return memory;
    }

    public Schedule schedule() {
        return schedule;
    }

    public Attachments attachments() {
        return attachments;
    }

    public Channels channels() {
        return channels;
    }

    /** Returns a time that no timer or alarm is due before, so that a virtual clock can jump there. */
    public long nextDueMillis() {
        return partitions.nextDueMillis();
    }

    public Calls calls() {
        return calls;
    }

    public Sessions sessions() {
        return sessions;
    }

    public Forks forks() {
        return forks;
    }

    public PlainStreams plainStreams() {
        return plainStreams;
    }

    public StreamAccess streams() {
        return streams;
    }

    public MetadataStore metadata() {
        return metadata;
    }

    public AgentIndex agentIndex() {
        return agentIndex;
    }

    /** It is for reading. Only the engine writes it. */
    public Store store() {
        return partitions.store();
    }

    public Eraser eraser() {
        return eraser;
    }

    public StoreRelease storeRelease() {
        return storeRelease;
    }

    public Interventions interventions() {
        return new Interventions(partitions);
    }

    public PartitionOwnership ownership() {
        return new PartitionOwnership(partitions);
    }

    /** Answers a message that another node's {@link NodeTransport} has sent. */
    public CompletableFuture<byte[]> answer(byte[] message) {
        return rpc.answer(message);
    }

    /** Refuses early, with {@link Elsewhere}, what takes several steps before it gets to an owner's partition. */
    public void requireHere(Owner owner) {
        partitions.of(owner).partition().requireOpen();
    }

    /** Starts no more effects. The future is done when those that were running have ended, and their outcomes are durable. */
    public CompletableFuture<Boolean> drain() {
        return poll(partitions::drain, Long.MAX_VALUE);
    }

    /**
     * The last step of an orderly stop. Running effects are broken off so that their attempts do not count, and agents store
     * their state. The future is done when that is durable, or gives false if an agent takes too long.
     */
    public CompletableFuture<Boolean> suspend() {
        return poll(partitions::suspend, partitions.platform().nowMillis() + Partitions.SUSPEND_MILLIS);
    }

    private CompletableFuture<Boolean> poll(Supplier<@Nullable CompletableFuture<?>> step, long deadlineMillis) {
        CompletableFuture<Boolean> done = new CompletableFuture<>();
        BooleanSupplier isWaiting = () -> {
            CompletableFuture<?> durable = step.get();
            if (durable != null) {
                Futures.onOutcome(durable, (_, _) -> done.complete(true));
                return false;
            }
            return partitions.platform().nowMillis() < deadlineMillis || !done.complete(false);
        };
        if (isWaiting.getAsBoolean()) {
            partitions.platform().repeat(DRAIN_POLL_MILLIS, isWaiting);
        }
        return done;
    }

    /** Tells whether the store takes commits. After one has failed it does not, until it recovers. */
    public boolean isWritable() {
        return partitions.isWritable();
    }

    public int agentsInMemory() {
        return partitions.agentsInMemory();
    }

    /** Unwinds every agent and refuses all that is not yet durable. The store and the platform stay open. */
    @Override
    public void close() {
        partitions.close();
    }
}
