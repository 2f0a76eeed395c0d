package dev.weir.engine.core;

import dev.weir.store.Batch;
import dev.weir.store.FencedException;
import dev.weir.store.Store;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The group commit. It takes the changes of every partition that has some, syncs them as one batch and starts again;
 * what changes meanwhile forms the next batch. Only one batch is ever on its way, so none can outlive a failed one.
 *
 * <p>An Error may strike at any step. So what remains to be done is in fields and not in jobs, noting a failure takes
 * neither heap nor stack, and nothing is written until a failure has been dealt with in full.
 */
public final class Committer {
    private static final long UNSYNCED_BYTES_MAX =
            Math.min(32L << 20, Runtime.getRuntime().maxMemory() / 16);

    /** Longer than the pause before the next attempt, so that a series of faults has no gaps. */
    private static final long FAULT_LASTS_MILLIS = 10_000;

    private final Store store;
    private final Platform platform;
    private final Meter meter;
    private final FailureHandler onFailure;
    private final AtomicLong unsyncedBytes = new AtomicLong();
    private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
    private final Runnable step = this::step;

    // Guarded by this, which is taken after a partition's lock and never before it.
    private List<Partition> enlisted = new ArrayList<>();
    private boolean running;
    private @Nullable CompletableFuture<Boolean> room;

    /** What any partition may have been harmed by. */
    private @Nullable Throwable spoiled;

    // Written by the commit thread alone.
    /** The partitions of the commit that is on its way, or has failed. */
    private @Nullable List<Partition> committing;

    private @Nullable Batch sealed;
    private boolean counted;
    private boolean failsAll;
    private volatile @Nullable Throwable failure;

    /** Failures since the last commit that are neither the store's refusals nor owed to what a partition holds. */
    private volatile int faults;

    private volatile long faultMillis;

    /** Runs on the commit thread, and again if it throws. */
    @FunctionalInterface
    public interface FailureHandler {
        /** Closes at least these partitions, or with null all, which answers their waiting callers. */
        void failed(Throwable cause, @Nullable List<Partition> partitions);
    }

    public Committer(Store store, Platform platform, Meter meter, FailureHandler onFailure) {
        this.store = store;
        this.platform = platform;
        this.meter = meter;
        this.onFailure = onFailure;
    }

    synchronized void enlist(Partition partition) {
        try {
            enlisted.add(partition);
            start();
        } catch (Error e) {
            spoiled = e;
            throw e;
        }
    }

    /** Has every partition loaded afresh before anything else is written. It starts with the next {@link #nudge}. */
    public synchronized void spoil(Throwable cause) {
        spoiled = cause;
    }

    /** Runs a job on the commit thread, at a moment when nothing is sealed. */
    public CompletableFuture<Boolean> betweenCommits(Runnable job) {
        return new CompletableFuture<Boolean>()
                .completeAsync(
                        () -> {
                            try {
                                job.run();
                            } catch (Error e) {
                                spoil(e);
                                throw e;
                            }
                            return true;
                        },
                        this::runOrFail);
    }

    /** Like {@link #betweenCommits}, for a job after whose failure every partition has to be closed. */
    public synchronized void runOrFail(Runnable job) {
        chores.add(job);
        start();
    }

    /** Takes up what an Error has left undone. It has to be called at an interval. */
    public synchronized void nudge() {
        if (!enlisted.isEmpty() || !chores.isEmpty() || spoiled != null || failure != null || sealed != null) {
            start();
        }
    }

    /** Returns false while one fault of Weir's or of the JVM's follows another, with no commit in between. */
    public boolean works() {
        return faults < 2 || Math.abs(platform.nowMillis() - faultMillis) > FAULT_LASTS_MILLIS;
    }

    /** An Error after the job was queued leads to a second one, which does no harm. */
    private synchronized void start() {
        if (!running) {
            platform.runOnCommitThread(step);
            running = true;
        }
    }

    void addUnsynced(long bytes) {
        if (unsyncedBytes.addAndGet(bytes) < UNSYNCED_BYTES_MAX && bytes < 0) {
            announceRoom();
        }
    }

    /** Is called while every partition is closed, since one whose closing was broken off has not given its share back. */
    public void forgetUnsynced() {
        unsyncedBytes.set(0);
        announceRoom();
    }

    void requireRoom() {
        if (unsyncedBytes.get() < UNSYNCED_BYTES_MAX) {
            return;
        }
        synchronized (this) {
            if (unsyncedBytes.get() >= UNSYNCED_BYTES_MAX) {
                room = room == null ? new CompletableFuture<>() : room;
                throw new NotReady(room);
            }
        }
    }

    private synchronized void announceRoom() {
        if (room != null) {
            room.complete(true);
            room = null;
        }
    }

    /** Sealing and syncing are jobs of their own, so that a simulation can act between them. */
    private void step() {
        try {
            noteSpoiled();
            if (failure == null) {
                advance();
            }
            Throwable cause = failure;
            if (cause != null) {
                settle(cause);
            }
        } catch (RuntimeException | Error e) {
            // What is left waits for a nudge, or a heap that stays full would keep this thread spinning.
            noteFault(e);
            return;
        } finally {
            synchronized (this) {
                running = false;
            }
        }
        nudge();
    }

    private synchronized void noteSpoiled() {
        if (spoiled != null) {
            failure = spoiled;
            failsAll = true;
            spoiled = null;
        }
    }

    private void advance() {
        List<Partition> partitions = committing;
        Batch batch = sealed;
        try {
            if (partitions != null && batch != null) {
                write(partitions, batch);
            } else {
                seal();
            }
        } catch (RuntimeException | Error e) {
            failure = e;
            failsAll = committing == null;
            if (failsAll || batch != null) {
                noteFault(e);
            }
        }
    }

    private void noteFault(Throwable cause) {
        if (!(cause instanceof StoreException)) {
            faults = Math.min(2, faults + 1);
            faultMillis = platform.nowMillis();
        }
    }

    private void seal() {
        for (Runnable chore = chores.poll(); chore != null; chore = chores.poll()) {
            chore.run();
        }
        List<Partition> partitions;
        synchronized (this) {
            partitions = enlisted;
            enlisted = new ArrayList<>();
        }
        committing = partitions;
        counted = false;
        Batch batch = new Batch();
        partitions.forEach(partition -> partition.seal(batch));
        sealed = batch;
    }

    private void write(List<Partition> partitions, Batch batch) {
        if (!batch.changes().isEmpty()) {
            commit(partitions, batch);
        }
        partitions.forEach(Partition::committed);
        sealed = null;
        committing = null;
    }

    private void commit(List<Partition> partitions, Batch batch) {
        try {
            store.commit(batch);
            faults = 0;
        } catch (FencedException e) {
            countFailure();
            onFailure.failed(
                    e,
                    partitions.stream()
                            .filter(each -> e.partitions().contains(each.number()))
                            .toList());
        }
    }

    private void settle(Throwable cause) {
        sealed = null;
        if (committing != null) {
            countFailure();
        }
        onFailure.failed(cause, failsAll ? null : committing);
        committing = null;
        failure = null;
    }

    private void countFailure() {
        if (!counted) {
            meter.commitFailed();
            counted = true;
        }
    }
}
