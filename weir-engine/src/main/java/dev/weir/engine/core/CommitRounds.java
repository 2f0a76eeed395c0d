package dev.weir.engine.core;

import dev.weir.store.Batch;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** A partition's changes that are not durable yet: those being committed, and those for the next commit. Guarded by its lock. */
final class CommitRounds {
    /** Keeps one fast producer from making everyone's commits long. */
    private static final long UNSEALED_BYTES_MAX = 2L << 20;

    /** Waking a few readers on the commit thread saves them a hop; a crowd would hold up the next commit. */
    private static final int INLINE_READERS_MAX = 4;

    /** How long a commit waits for a turn to end. It passes only if an agent computes at length after an output. */
    private static final long HOLD_MILLIS_MAX = 100;

    /** How many holds a commit that is late still takes. Without a limit, a series of them would starve it. */
    private static final int LATE_HOLDS_MAX = 8;

    static final CompletableFuture<Boolean> DONE = CompletableFuture.completedFuture(true);

    private final Partition partition;
    private final Committer committer;

    private @Nullable Round unsealed;
    private @Nullable Round committing;
    private boolean holdTimerRuns;

    /** Whether the committer is yet to learn of {@link #unsealed}, at the end of the operation that began it. */
    private boolean unannounced;

    /** The changes that go into one commit. */
    private static final class Round {
        final List<DirtyState> changed = new ArrayList<>();
        final CompletableFuture<Boolean> sealed = new CompletableFuture<>();
        final CompletableFuture<Boolean> durable = new CompletableFuture<>();
        long bytes;
        int holds;
        int lateHolds;
        /** Whether the commit thread has passed it over, and waits to be told of it again. */
        boolean passedOver;
        /** When it was first passed over, or -1. */
        long lateSinceMillis = -1;

        boolean ignoresHolds;
    }

    CommitRounds(Partition partition, Committer committer) {
        this.partition = partition;
        this.committer = committer;
    }

    CompletableFuture<Boolean> durable() {
        Round last = unsealed != null ? unsealed : committing;
        return last == null ? DONE : last.durable;
    }

    void requireRoom() {
        if (unsealed != null && unsealed.bytes >= UNSEALED_BYTES_MAX) {
            ignoreHolds(unsealed);
            throw new NotReady(unsealed.sealed);
        }
    }

    /** Has a commit come, even if nothing changes. */
    void begin() {
        var _ = roundToChange();
    }

    void add(DirtyState dirty, long bytes) {
        Round round = roundToChange();
        if (!dirty.unsealed) {
            dirty.unsealed = true;
            round.changed.add(dirty);
        }
        if (bytes > 0) {
            round.bytes += bytes;
            committer.unsynced().add(bytes);
        }
    }

    private Round roundToChange() {
        if (unsealed == null) {
            unsealed = new Round();
            unannounced = true;
            if (!partition.isInOperation()) {
                announce();
            }
        }
        return unsealed;
    }

    /** A commit thread that is woken for a round which is held would only go to sleep again. */
    void announce() {
        Round round = unsealed;
        if (unannounced && round != null) {
            unannounced = false;
            if (round.holds > 0 && !round.ignoresHolds) {
                passOver(round);
            } else {
                committer.enlist(partition);
            }
        }
    }

    boolean takesHolds() {
        return unsealed == null || unsealed.lateHolds < LATE_HOLDS_MAX;
    }

    /** See {@link Partition#holdCommitLocked}. */
    Runnable hold() {
        Round round = roundToChange();
        if (!takesHolds()) {
            throw new NotReady(round.sealed);
        }
        round.lateHolds += round.lateSinceMillis >= 0 ? 1 : 0;
        round.holds++;
        return () -> {
            if (--round.holds == 0) {
                enlistAgain(round);
            }
        };
    }

    private void ignoreHolds(Round round) {
        round.ignoresHolds = true;
        enlistAgain(round);
    }

    private void enlistAgain(Round round) {
        if (round.passedOver) {
            round.passedOver = false;
            committer.enlist(partition);
        }
    }

    private void passOver(Round round) {
        round.passedOver = true;
        round.lateSinceMillis = partition.platform().nowMillis();
        if (!holdTimerRuns) {
            holdTimerRuns = true;
            partition.platform().repeat(HOLD_MILLIS_MAX / 2, this::limitHolds);
        }
    }

    private boolean limitHolds() {
        synchronized (partition) {
            holdTimerRuns = unsealed != null && unsealed.passedOver;
            // The clock may have stepped back.
            if (unsealed != null
                    && unsealed.passedOver
                    && Math.abs(partition.platform().nowMillis() - unsealed.lateSinceMillis) >= HOLD_MILLIS_MAX) {
                ignoreHolds(unsealed);
            }
            return holdTimerRuns;
        }
    }

    void seal(Batch batch) {
        Round round = unsealed;
        if (round == null) {
            return;
        }
        if (round.holds > 0 && !round.ignoresHolds) {
            passOver(round);
            return;
        }
        unsealed = null;
        committing = round;
        for (DirtyState dirty : round.changed) {
            dirty.unsealed = false;
            dirty.committing = true;
            dirty.seal(batch);
        }
        round.sealed.complete(true);
    }

    /** Takes the lock itself, since those who wait are told without it. */
    void committed() {
        Round round;
        List<Runnable> callbacks = new ArrayList<>();
        synchronized (partition) {
            round = committing;
            if (round == null) {
                return;
            }
            for (DirtyState dirty : round.changed) {
                dirty.committing = false;
                dirty.committed(callbacks);
            }
            // Only now, so that closing still finds those who wait for it if an error breaks this off.
            committing = null;
        }
        committer.unsynced().add(-round.bytes);
        try {
            wakeReaders(callbacks);
        } finally {
            // A writer has its item already, so it can wait for the readers.
            round.durable.complete(true);
        }
    }

    private void wakeReaders(List<Runnable> callbacks) {
        if (callbacks.size() <= INLINE_READERS_MAX) {
            callbacks.forEach(Runnable::run);
        } else {
            try {
                partition.runInBackground(() -> callbacks.forEach(Runnable::run));
            } catch (Error e) {
                // Nobody else knows of these readers any more.
                callbacks.forEach(Runnable::run);
                throw e;
            }
        }
    }

    /** Drops both rounds, and adds the callbacks that tell those who wait for them. */
    void abandon(Refusal reason, List<Runnable> callbacks) {
        abandon(committing, reason, callbacks);
        abandon(unsealed, reason, callbacks);
        committing = null;
        unsealed = null;
    }

    private void abandon(@Nullable Round round, Refusal reason, List<Runnable> callbacks) {
        if (round != null) {
            callbacks.add(() -> {
                committer.unsynced().add(-round.bytes);
                round.sealed.completeExceptionally(reason);
                round.durable.completeExceptionally(reason);
            });
        }
    }
}
