package dev.weir.engine.node;

import dev.weir.api.internal.Hooks;
import dev.weir.engine.agent.AgentServices;
import dev.weir.engine.agent.HeapSuspect;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Platform;
import dev.weir.engine.task.Runaway;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds the agent that has filled the heap, by stopping the likeliest and collecting garbage. Only memory that comes free
 * counts against an agent, unless none does. It runs on a thread of its own, in the room that the heap's reserve has left.
 */
final class HeapGuard implements LongConsumer {
    private static final Logger LOG = LoggerFactory.getLogger(HeapGuard.class);
    private static final long HEAP_BYTES = Runtime.getRuntime().maxMemory();
    private static final int SUSPECTS_MAX = 8;
    private static final long RUNNING_MILLIS = 3;
    /** Code that has computed all through a rise that took less is taken for its cause. */
    private static final long QUICK_FILL_MILLIS = 60_000;

    private static final Duration STOP_TIME = Duration.ofSeconds(1);

    /** The memory of an agent that was stopped so lately may not have been collected. */
    private static final long LATELY_MILLIS = 2000;

    /** Rounds of a millisecond, and not a time, which a single collection could use up. */
    private static final int WATCH_ROUNDS = 100;

    private record Stopped(HeapSuspect suspect, Set<Thread> threads) {
        boolean hasEnded() {
            return threads.stream().noneMatch(Thread::isAlive);
        }
    }

    private final Supplier<List<LoadedPartition>> partitions;
    private final AgentServices services;
    private final Platform platform;

    HeapGuard(Supplier<List<LoadedPartition>> partitions, AgentServices services, Platform platform) {
        this.partitions = partitions;
        this.services = services;
        this.platform = platform;
    }

    @Override
    public void accept(long roomyUntilMillis) {
        // One allocation that could never have fitted takes the reserve too.
        if (!isFull()) {
            return;
        }
        // A leak would use up the reserve sooner than it could be found. Other code has a moment to finish its turn.
        Hooks.holdAfter(TimeUnit.MILLISECONDS.toNanos(RUNNING_MILLIS));
        services.memory().setExhausted(true);
        try {
            long shortages = platform.heapShortages();
            long startMillis = platform.nowMillis();
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(RUNNING_MILLIS));
            // The leak may be that of an agent which has just been deleted, or of an effect that was cancelled.
            List<Thread> orphans = platform.reclaimAllNow();
            if (!orphans.isEmpty()) {
                collectAfter(orphans);
            }
            List<Stopped> stopped = new ArrayList<>();
            while (stopped.size() < SUSPECTS_MAX && tryLikeliest(startMillis, stopped)) {}
            if (isFull() && startMillis - roomyUntilMillis < QUICK_FILL_MILLIS) {
                convictOfLeakOutside(stopped.stream()
                        .filter(one -> one.suspect().computingSinceMillis() <= roomyUntilMillis)
                        .toList());
            }
            partitions.get().forEach(LoadedPartition::evict);
            if (platform.heapShortages() != shortages) {
                // The reserve has not been enough, so any thread may have lost a step.
                partitions.get().getFirst().partition().spoilNode(new OutOfMemoryError("The heap has run out"));
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } finally {
            services.memory().setExhausted(false);
            Hooks.release();
        }
    }

    /** Such a leak outlasts its agent, and a second try would leave no room to store the quarantine. */
    private void convictOfLeakOutside(List<Stopped> candidates) {
        if (candidates.isEmpty() || (candidates.stream().allMatch(Stopped::hasEnded) && goesOnFilling())) {
            return;
        }
        for (Stopped one : candidates) {
            HeapSuspect suspect = one.suspect();
            services.suspects()
                    .convict(
                            suspect.owner(),
                            Runaway.leaksOutside(suspect.cause().call()));
        }
    }

    /** Lets all other code go on, and returns whether that uses the heap up. */
    private boolean goesOnFilling() {
        long before = platform.heapShortages();
        Hooks.watchHeapReserve(null);
        Hooks.release();
        for (int round = 0; round < WATCH_ROUNDS && platform.heapShortages() == before; round++) {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(1));
        }
        return platform.heapShortages() != before;
    }

    private static void collectAfter(Collection<Thread> stopped) throws InterruptedException {
        for (Thread thread : stopped) {
            var _ = thread.join(STOP_TIME);
        }
        System.gc();
    }

    private static boolean isFull() {
        return MemoryBudget.freeHeapBytes() < HEAP_BYTES / 4;
    }

    /** Returns whether to go on looking. */
    private boolean tryLikeliest(long startMillis, List<Stopped> stopped) throws InterruptedException {
        boolean isExplained = services.memory().hasOversizedWork();
        long runningSinceMillis = startMillis - (isExplained ? LATELY_MILLIS : RUNNING_MILLIS);
        HeapSuspect suspect = partitions.get().stream()
                .flatMap(loaded ->
                        loaded
                                .partition()
                                .lockedGet(() -> loaded.agents().likeliestHeapSuspect(runningSinceMillis))
                                .stream())
                .max(HeapSuspect.LIKELIEST_LAST)
                .orElse(null);
        long lastStrikeMillis = services.suspects().lastStrikeMillis();
        isExplained |= platform.nowMillis() - lastStrikeMillis < LATELY_MILLIS;
        if (suspect == null || !isFull() || (isExplained && suspect.evidence() == HeapSuspect.Evidence.LONG_CALL)) {
            return false;
        }
        long freeBytes = MemoryBudget.freeHeapBytes();
        Set<Thread> threads = suspect.partition().lockedGet(suspect.stop());
        stopped.add(new Stopped(suspect, threads));
        collectAfter(threads);
        long freedBytes = MemoryBudget.freeHeapBytes() - freeBytes;
        LOG.warn("The heap was full. Stopping an agent has freed {} MiB.", Math.max(0, freedBytes >> 20));
        if (freedBytes > HEAP_BYTES / 4 && services.suspects().lastStrikeMillis() == lastStrikeMillis) {
            services.suspects().strike(suspect.owner(), suspect.cause());
        }
        return isFull();
    }
}
