package dev.weir.engine.agent;

import dev.weir.api.internal.Hooks;
import dev.weir.engine.core.Partition;
import dev.weir.engine.task.Progress;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;
import java.util.concurrent.locks.StampedLock;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Notices an agent whose code spins, blocks or emits without pause. Guarded by the partition's lock. */
final class StallDetector {
    private static final Logger LOG = LoggerFactory.getLogger(StallDetector.class);
    private static final long PATIENCE_MILLIS = 5000;

    /** How long a call that an operator has cancelled may go on without a step. */
    private static final long CANCELLED_MILLIS = 1000;

    /** A wait for a lock may be so many times as long as the step timeout, since whoever holds that is the cause. */
    private static final int LOCK_PATIENCE = 10;

    /** A longer gap between two looks is one in which the whole process stood still. */
    private static final long GAP_MILLIS_MAX = 1000;

    private static final Set<Class<?>> LOCKS =
            Set.of(ReentrantLock.class, ReentrantReadWriteLock.class, StampedLock.class);

    /** Why the code has to be stopped. */
    enum Stall {
        /** It has been cancelled, and does not end. */
        CANCELLED,
        SPINS,
        /** It waits for a lock, which another of its tasks may hold. */
        LOCKED,
        BLOCKS
    }

    private final Partition partition;
    private final ProcessorShare processor;
    private final long stepTimeoutMillis;
    private long rests = -1;
    private long steps = -1;
    private long seenMillis;
    private long busyMillis;
    private long stalledMillis;

    /** The part of that which counts against the step timeout. */
    private long ownMillis;

    private long cancelledCall;
    private boolean suspectsOwnLocks = true;
    private @Nullable String finding;

    StallDetector(Partition partition, AgentServices services) {
        this.partition = partition;
        this.processor = services.processor();
        this.stepTimeoutMillis = services.limits().stepTimeout().toMillis();
    }

    void cancelled(long call) {
        cancelledCall = call;
    }

    /** Logs a finding once, however long it lasts. A replay takes steps without pause by its nature. */
    @Nullable
    Stall observe(String agent, Progress progress, boolean replaying, long nowMillis) {
        Thread thread = progress.thread();
        long passedMillis = Math.clamp(nowMillis - seenMillis, 0, GAP_MILLIS_MAX);
        busyMillis = progress.rests() != rests || replaying ? 0 : busyMillis + passedMillis;
        stalledMillis = progress.steps() != steps || thread == null ? 0 : stalledMillis + passedMillis;
        ownMillis = stalledMillis == 0 || thread == null ? 0 : ownMillis + ownPart(passedMillis, thread);
        rests = progress.rests();
        steps = progress.steps();
        seenMillis = nowMillis;
        String before = finding;
        if (stalledMillis >= Math.min(PATIENCE_MILLIS, stepTimeoutMillis)) {
            finding = "Its code spins or blocks, and its other calls wait. Move slow work into an effect.";
        } else if (busyMillis >= PATIENCE_MILLIS) {
            finding = "It reads or emits without pause. If that is not meant, cancel its stream.";
        } else {
            finding = null;
        }
        String now = finding;
        if (now != null && !now.equals(before)) {
            long seconds = Math.max(busyMillis, stalledMillis) / 1000;
            partition.runInBackground(
                    () -> LOG.warn("{} has been busy for {} s. {}{}", agent, seconds, now, stackOf(thread)));
        }
        Stall stall = thread == null ? null : judge(progress, thread);
        steps = stall == null ? steps : -1;
        return stall;
    }

    private long ownPart(long millis, Thread thread) {
        return Hooks.isComputing(thread)
                ? processor.of(millis)
                : waitsForLock(thread) ? millis / LOCK_PATIENCE : millis;
    }

    private @Nullable Stall judge(Progress progress, Thread thread) {
        boolean overdue = ownMillis >= stepTimeoutMillis;
        if (progress.call() > 0
                && ((overdue && progress.cancelled())
                        || (progress.call() == cancelledCall && stalledMillis >= CANCELLED_MILLIS))) {
            return Stall.CANCELLED;
        }
        if (stalledMillis >= Math.min(PATIENCE_MILLIS, stepTimeoutMillis)
                && suspectsOwnLocks
                && progress.othersWait()
                && waitsForLock(thread)) {
            return Stall.LOCKED;
        }
        return !overdue ? null : Hooks.isComputing(thread) ? Stall.SPINS : Stall.BLOCKS;
    }

    /** Learns whether stopping the agent has let a thread of it have its lock. If not, that lock is somebody else's. */
    boolean wasOwnLock(Thread thread) {
        suspectsOwnLocks = !waitsForLock(thread);
        return suspectsOwnLocks;
    }

    private static boolean waitsForLock(Thread thread) {
        Object blocker = LockSupport.getBlocker(thread);
        return thread.getState() == Thread.State.BLOCKED
                || (blocker != null && LOCKS.contains(blocker.getClass().getNestHost()));
    }

    @Nullable
    String finding() {
        return finding;
    }

    private static String stackOf(@Nullable Thread thread) {
        return thread == null
                ? ""
                : Stream.of(thread.getStackTrace())
                        .limit(12)
                        .map(frame -> "\n\tat " + frame)
                        .collect(Collectors.joining());
    }
}
