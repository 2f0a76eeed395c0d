package dev.weir.engine.node;

import dev.weir.engine.agent.AgentServices;
import dev.weir.engine.agent.Agents;
import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.Committer;
import dev.weir.engine.core.Elsewhere;
import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Pacer;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Vital;
import dev.weir.engine.core.WakePermits;
import dev.weir.engine.execution.Catalog;
import dev.weir.engine.stream.Streams;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The partitions in memory. When a commit fails, memory is ahead of a store that will never catch up. A node with a store
 * of its own then opens every partition afresh, for reading until the store recovers. One that shares its store drops
 * those of that commit, and leaves the rest to {@link PartitionOwnership}.
 */
public final class Partitions {
    private static final Logger LOG = LoggerFactory.getLogger(Partitions.class);
    /** How long an orderly stop waits for agents to store their state. */
    public static final long SUSPEND_MILLIS = 3000;

    private static final long SWEEP_MILLIS_MAX = 500;
    private static final Backoff RECOVERY = new Backoff(500, 4000);

    /** A failure that comes sooner after the last attempt to recover is one of the same series. */
    private static final long SERIES_MILLIS = 5000;

    private final Refusal cannotWrite = new Refusal(
            Refusal.Reason.UNAVAILABLE,
            "The server cannot store data at the moment, for instance because its disk is full. Nothing that it"
                    + " acknowledged is lost. Retry later.");
    private final Refusal stopping = new Refusal(Refusal.Reason.UNAVAILABLE, "The server is stopping. Retry later.");

    private final Store store;
    private final Platform platform;
    private final AgentServices services;
    private final Committer committer;
    private final Pacer effectDeliveries;
    private final boolean shared;

    /** Changed under this object's lock. A partition that the node does not have is there too, closed. */
    private final AtomicReferenceArray<LoadedPartition> all = new AtomicReferenceArray<>(Partition.COUNT);

    private volatile boolean writable = true;
    private volatile boolean closed;

    // Written by the commit thread.
    private int failuresInSeries;
    private volatile long failedMillis;
    private volatile long pauseMillis;

    public Partitions(Store store, Platform platform, AgentServices services, boolean shared) {
        this.store = store;
        this.platform = platform;
        this.services = services;
        this.shared = shared;
        this.effectDeliveries = new Pacer(platform, services.limits().effectDeliveriesPerSecond());
        this.committer = new Committer(store, platform, services.observer(), this::commitFailed);
    }

    /** Opens the partitions, unless the store is shared, and sets unfinished work going. Blocks. */
    public void start(Alarms.Bell bell) {
        for (int number = 0; number < Partition.COUNT; number++) {
            all.set(number, shared ? absent(number) : open(number, Partition.FOR_GOOD));
        }
        // The agents that go on first may be the ones that leak.
        platform.watchHeap(new HeapGuard(this::all, services, platform));
        if (!shared) {
            recover();
        }
        services.memory().evictWith(() -> all().forEach(LoadedPartition::evict));
        // Nobody knows what such a job had changed, or who waits for it.
        platform.onLostJob(committer::spoil);
        platform.watch(new Vital("commits keep failing with an error, which the log has", committer::works));
        sweep(bell);
        Limits limits = services.limits();
        long shortest = Math.min(
                limits.inputWaitTimeout().toMillis(), limits.agentIdleTimeout().toMillis());
        platform.repeat(Math.clamp(shortest / 4, 10, SWEEP_MILLIS_MAX), () -> sweep(bell));
    }

    private void recover() {
        all().forEach(loaded -> loaded.agents().recover());
    }

    public LoadedPartition of(Owner owner) {
        return at(owner.partition());
    }

    public LoadedPartition at(int number) {
        return all.get(number);
    }

    private List<LoadedPartition> all() {
        List<LoadedPartition> now = new ArrayList<>(Partition.COUNT);
        for (int number = 0; number < Partition.COUNT; number++) {
            now.add(all.get(number));
        }
        return now;
    }

    public boolean has(int number) {
        return at(number).partition().isOpen();
    }

    public boolean isShared() {
        return shared;
    }

    /** Returns an owner's partition for a dry run, which can read one that another node has. */
    LoadedPartition forReading(Owner owner) {
        return has(owner.partition()) ? of(owner) : newPartition(owner.partition(), cannotWrite, Partition.FOR_GOOD);
    }

    public Platform platform() {
        return platform;
    }

    public WakePermits wakes() {
        return services.wakes();
    }

    public Catalog catalog() {
        return services.catalog();
    }

    public Store store() {
        return store;
    }

    Committer committer() {
        return committer;
    }

    /** Starts no more effects, and returns a future that is done once all so far is durable, or null while one is at work. */
    public @Nullable CompletableFuture<?> drain() {
        return untilDone(loaded -> !loaded.agents().haveEffectAtWork());
    }

    private @Nullable CompletableFuture<?> untilDone(Predicate<LoadedPartition> isDone) {
        List<CompletableFuture<Boolean>> commits = new ArrayList<>();
        boolean atWork = false;
        for (LoadedPartition loaded : all()) {
            atWork |= loaded.partition().lockedGet(() -> {
                loaded.partition().drainLocked();
                boolean done = isDone.test(loaded);
                commits.add(loaded.partition().durableLocked());
                return !done;
            });
        }
        return atWork ? null : CompletableFuture.allOf(commits.toArray(CompletableFuture<?>[]::new));
    }

    /** Like {@link #drain}, for the last step of an orderly stop: effects are broken off, and agents store their state. */
    public @Nullable CompletableFuture<?> suspend() {
        return untilDone(loaded -> loaded.agents().suspend());
    }

    /** Returns a time that no timer or alarm is due before, or {@link Long#MAX_VALUE}. */
    public long nextDueMillis() {
        return measure(loaded -> Math.min(
                        loaded.alarms().earliestMillis(), loaded.agents().nextDueMillis()))
                .min()
                .orElseThrow();
    }

    public boolean isClosed() {
        return closed;
    }

    public boolean isWritable() {
        return writable;
    }

    public int agentsInMemory() {
        return (int) measure(loaded -> loaded.agents().loadedCount()).sum();
    }

    /** Gives a number for each partition, taken under its lock. */
    public LongStream measure(ToLongFunction<LoadedPartition> gauge) {
        return all().stream().mapToLong(loaded -> {
            synchronized (loaded.partition()) {
                return gauge.applyAsLong(loaded);
            }
        });
    }

    LoadedPartition newPartition(int number, @Nullable Refusal readOnly, BooleanSupplier leased) {
        Partition partition = new Partition(number, store, platform, committer, readOnly, leased);
        Streams streams =
                new Streams(partition, services.limits(), services.memory(), effectDeliveries, services.observer());
        Alarms alarms = new Alarms(partition, services.wakes());
        return new LoadedPartition(partition, streams, new Agents(streams, alarms, services), alarms);
    }

    /** Returns a partition that is ready to serve. Blocks. */
    LoadedPartition open(int number, BooleanSupplier leased) {
        LoadedPartition loaded = newPartition(number, null, leased);
        loaded.agents().prepare();
        loaded.alarms().recover();
        return loaded;
    }

    private LoadedPartition absent(int number) {
        LoadedPartition loaded = newPartition(number, null, Partition.FOR_GOOD);
        loaded.close(new Elsewhere(number));
        return loaded;
    }

    /** Closes what was in memory of the same partition. */
    synchronized void install(LoadedPartition loaded) {
        int number = loaded.partition().number();
        if (closed) {
            loaded.close(stopping);
        } else {
            at(number).close(shared ? Elsewhere.moving() : cannotWrite);
            all.set(number, loaded);
        }
    }

    /** Does nothing if the partition has been replaced already. */
    synchronized void drop(Partition partition) {
        if (at(partition.number()).partition().equals(partition)) {
            install(absent(partition.number()));
        }
    }

    private void reopen(@Nullable Refusal readOnly) {
        writable = false;
        closeAll(cannotWrite);
        committer.forgetUnsynced();
        for (int number = 0; number < Partition.COUNT; number++) {
            install(
                    readOnly == null
                            ? open(number, Partition.FOR_GOOD)
                            : newPartition(number, readOnly, Partition.FOR_GOOD));
        }
        writable = readOnly == null;
    }

    /** Goes on when memory runs out, since a later partition may be the one that holds it. */
    private void closeAll(Refusal reason) {
        OutOfMemoryError lack = null;
        for (int number = 0; number < Partition.COUNT; number++) {
            try {
                at(number).close(reason);
            } catch (OutOfMemoryError e) {
                lack = e;
            }
        }
        if (lack != null) {
            throw lack;
        }
    }

    /** Runs while no commit is on its way, like {@link #retryStore}, unless it is for partitions that were fenced. */
    private void commitFailed(Throwable cause, @Nullable List<Partition> partitions) {
        if (!shared) {
            reopen(cannotWrite);
            postponeRecovery();
        } else if (partitions != null) {
            partitions.forEach(this::drop);
        } else {
            closeAll(Elsewhere.moving());
            all().forEach(loaded -> drop(loaded.partition()));
        }
        if (!(cause instanceof StoreException)) {
            LOG.error("An error has broken a change off; reloading from the store", cause);
        } else if (shared) {
            LOG.warn("A commit failed, so its partitions are given up and loaded afresh: {}", cause.getMessage());
        } else {
            LOG.error("Writes are refused until the store recovers: {}", cause.getMessage());
        }
    }

    private void postponeRecovery() {
        failuresInSeries = millisSinceFailure() < pauseMillis + SERIES_MILLIS ? failuresInSeries + 1 : 1;
        failedMillis = platform.nowMillis();
        pauseMillis = RECOVERY.pauseMillis(failuresInSeries, platform.randomLong());
    }

    /** The clock may have stepped back. */
    private long millisSinceFailure() {
        return Math.abs(platform.nowMillis() - failedMillis);
    }

    private boolean isRecoveryDue() {
        return !writable && !closed && millisSinceFailure() >= pauseMillis;
    }

    private void retryStore() {
        if (!isRecoveryDue()) {
            return;
        }
        try {
            store.recover();
        } catch (StoreException e) {
            LOG.debug("The store has not recovered", e);
            postponeRecovery();
            return;
        }
        // The failed commit may have been applied after all, behind the backs of the read-only partitions.
        reopen(null);
        recover();
        LOG.info("The store has recovered; writes are accepted again");
    }

    /** No Error ends this repeat, so it is also what sets the commit thread going again after one. */
    private boolean sweep(Alarms.Bell bell) {
        if (closed) {
            return false;
        }
        committer.nudge();
        if (isRecoveryDue()) {
            committer.runOrFail(this::retryStore);
        }
        long nowMillis = platform.nowMillis();
        services.wakes().sweep(nowMillis);
        services.processor().beginSweep();
        for (int number = 0; number < Partition.COUNT; number++) {
            LoadedPartition loaded = at(number);
            if (loaded.partition().isLeased()) {
                sweep(loaded, nowMillis, bell);
            } else {
                drop(loaded.partition());
            }
        }
        return true;
    }

    private void sweep(LoadedPartition loaded, long nowMillis, Alarms.Bell bell) {
        synchronized (loaded.partition()) {
            try {
                loaded.sweep(nowMillis, bell);
            } catch (Error e) {
                // One that takes no writes has nothing to spoil, and is replaced before it does.
                if (loaded.partition().isWritable()) {
                    committer.spoil(e);
                }
            }
        }
    }

    /** Drops what is not durable, none of which was acknowledged. */
    public synchronized void close() {
        closed = true;
        closeAll(stopping);
    }
}
