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
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * The group commit. A lane takes the changes of every partition that has some, syncs them as one batch and starts again; what
 * changes meanwhile goes to the next lane that is free. A partition is in one batch at a time, so none of its batches can outlive
 * a failed one. Failures and chores are dealt with while no lane has a batch.
 *
 * <p>An Error may strike at any step. So what remains to be done is in fields and not in jobs, noting a failure takes
 * neither heap nor stack, and nothing is sealed until a failure has been dealt with in full.
 */
public final class Committer {
    /** Longer than the pause before the next attempt, so that a series of faults has no gaps. */
    private static final long FAULT_LASTS_MILLIS = 10_000;

    private final Store store;
    private final Platform platform;
    private final Meter meter;
    private final FailureHandler onFailure;
    private final Queue<Runnable> chores = new ConcurrentLinkedQueue<>();
    private final UnsyncedBytes unsynced = new UnsyncedBytes();
    private final Lane[] lanes;

    // Guarded by this, which is taken after a partition's lock and never before it.
    private List<Partition> enlisted = new ArrayList<>();

    /** Whether a lane is dealing with failures or chores. */
    private boolean exclusive;

    /** What any partition may have been harmed by. */
    private @Nullable Throwable spoiled;

    /** The same, once it is being dealt with. */
    private @Nullable Throwable failsAll;

    /** Failures since the last commit that are neither the store's refusals nor owed to what a partition holds. */
    private volatile int faults;

    private volatile long faultMillis;

    /** Where a partition stands. Guarded by the committer. */
    enum Stage {
        IDLE,
        ENLISTED,
        COMMITTING,
        COMMITTING_AND_ENLISTED
    }

    /** Runs on a commit thread, and again if it throws. */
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
        this.lanes =
                IntStream.range(0, platform.commitThreads()).mapToObj(Lane::new).toArray(Lane[]::new);
    }

    synchronized void enlist(Partition partition) {
        try {
            if (partition.stage == Stage.IDLE) {
                enlisted.add(partition);
                partition.stage = Stage.ENLISTED;
            } else if (partition.stage == Stage.COMMITTING) {
                partition.stage = Stage.COMMITTING_AND_ENLISTED;
                return;
            }
            nudge();
        } catch (Error e) {
            spoiled = e;
            throw e;
        }
    }

    /** Has every partition loaded afresh before anything else is written. It starts with the next {@link #nudge}. */
    public synchronized void spoil(Throwable cause) {
        spoiled = cause;
    }

    /** Runs a job on a commit thread, at a moment when nothing is sealed. */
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
        nudge();
    }

    /** Sets a lane going for what there is to do. It has to be called at an interval, for what an Error has left undone. */
    public synchronized void nudge() {
        Lane free = null;
        boolean looks = false;
        for (Lane lane : lanes) {
            if (lane.running) {
                looks |= !lane.hasBatch;
            } else if (lane.hasBatch) {
                lane.start();
            } else if (free == null) {
                free = lane;
            }
        }
        if (free != null && !looks && (hasTroubleOrChores() ? !anyHasBatch() : !enlisted.isEmpty())) {
            free.start();
        }
    }

    private synchronized boolean hasTroubleOrChores() {
        boolean found = spoiled != null || failsAll != null || !chores.isEmpty();
        for (Lane lane : lanes) {
            found |= lane.failure != null;
        }
        return found;
    }

    private synchronized boolean anyHasBatch() {
        boolean found = false;
        for (Lane lane : lanes) {
            found |= lane.hasBatch;
        }
        return found;
    }

    /** Returns false while one fault of Weir's or of the JVM's follows another, with no commit in between. */
    public boolean works() {
        return faults < 2 || Math.abs(platform.nowMillis() - faultMillis) > FAULT_LASTS_MILLIS;
    }

    UnsyncedBytes unsynced() {
        return unsynced;
    }

    /** Is called while every partition is closed, since one whose closing was broken off has not given its share back. */
    public void forgetUnsynced() {
        unsynced.forget();
    }

    private void noteFault(Throwable cause) {
        if (!(cause instanceof StoreException)) {
            faults = Math.min(2, faults + 1);
            faultMillis = platform.nowMillis();
        }
    }

    private void settleAndDoChores() {
        try {
            settle();
            try {
                for (Runnable chore = chores.poll(); chore != null; chore = chores.poll()) {
                    chore.run();
                }
            } catch (RuntimeException | Error e) {
                spoil(e);
                noteFault(e);
            }
        } finally {
            synchronized (this) {
                exclusive = false;
            }
        }
    }

    private void settle() {
        Throwable ofAll;
        synchronized (this) {
            failsAll = spoiled != null ? spoiled : failsAll;
            spoiled = null;
            ofAll = failsAll;
        }
        Throwable cause = ofAll;
        List<Partition> failed = null;
        for (Lane lane : lanes) {
            if (lane.failure != null) {
                lane.countFailure();
                cause = cause == null ? lane.failure : cause;
                if (ofAll == null) {
                    failed = failed == null ? new ArrayList<>() : failed;
                    failed.addAll(lane.partitions);
                }
            }
        }
        if (cause != null) {
            onFailure.failed(cause, failed);
        }
        synchronized (this) {
            failsAll = null;
            for (Lane lane : lanes) {
                lane.failure = null;
                lane.partitions = List.of();
            }
        }
    }

    /** One commit thread. Its fields are its own while it runs or has a batch, and otherwise guarded by the committer. */
    private final class Lane {
        private final int number;
        private final Runnable step = this::step;

        // Always guarded by the committer.
        private boolean running;
        private boolean hasBatch;
        private @Nullable Throwable failure;

        /** Those of the commit that is on its way, or has failed. */
        private List<Partition> partitions = List.of();

        private @Nullable Batch sealed;
        private boolean counted;

        Lane(int number) {
            this.number = number;
        }

        /** An Error after the job was queued leads to a second one, which does no harm. */
        void start() {
            platform.runOnCommitThread(number, step);
            running = true;
        }

        /** Sealing and syncing are jobs of their own, so that a simulation can act between them. */
        private void step() {
            try {
                if (takeWork()) {
                    settleAndDoChores();
                } else if (hasBatch) {
                    advance();
                }
            } catch (RuntimeException | Error e) {
                // What is left waits for a nudge, or a heap that stays full would keep this thread spinning.
                noteFault(e);
                return;
            } finally {
                synchronized (Committer.this) {
                    running = false;
                }
            }
            nudge();
        }

        /** Takes the enlisted partitions if it may. Returns true if it has to deal with trouble or chores instead. */
        private boolean takeWork() {
            synchronized (Committer.this) {
                running = true;
                if (hasBatch && spoiled != null) {
                    fail(spoiled);
                }
                if (hasBatch || exclusive) {
                    return false;
                }
                if (hasTroubleOrChores()) {
                    exclusive = !anyHasBatch();
                    return exclusive;
                }
                List<Partition> taken = enlisted;
                enlisted = new ArrayList<>();
                partitions = taken;
                hasBatch = !taken.isEmpty();
                counted = false;
                for (int i = 0; i < taken.size(); i++) {
                    taken.get(i).stage = Stage.COMMITTING;
                }
                return false;
            }
        }

        private void advance() {
            Batch batch = sealed;
            try {
                if (batch == null) {
                    Batch fresh = new Batch();
                    partitions.forEach(partition -> partition.seal(fresh));
                    sealed = fresh;
                    if (fresh.changes().isEmpty()) {
                        write(fresh);
                    }
                } else {
                    write(batch);
                }
            } catch (RuntimeException | Error e) {
                fail(e);
                if (batch != null) {
                    noteFault(e);
                }
            }
        }

        private void fail(Throwable cause) {
            synchronized (Committer.this) {
                failure = cause;
                sealed = null;
                hasBatch = false;
            }
        }

        private void write(Batch batch) {
            if (!batch.changes().isEmpty()) {
                commit(batch);
            }
            partitions.forEach(Partition::committed);
            synchronized (Committer.this) {
                for (Partition partition : partitions) {
                    boolean again = partition.stage == Stage.COMMITTING_AND_ENLISTED;
                    if (again) {
                        enlisted.add(partition);
                    }
                    partition.stage = again ? Stage.ENLISTED : Stage.IDLE;
                }
                sealed = null;
                hasBatch = false;
                partitions = List.of();
            }
        }

        private void commit(Batch batch) {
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

        private void countFailure() {
            if (!counted) {
                meter.commitFailed();
                counted = true;
            }
        }
    }
}
