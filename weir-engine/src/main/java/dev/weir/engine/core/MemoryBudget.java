package dev.weir.engine.core;

import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;

/**
 * The heap that a node's agents hold, and those who wait for room in it, so that new work is put off or refused well before
 * the heap runs out. Thread-safe. Its lock is taken after a partition's.
 */
public final class MemoryBudget {
    /** From this size on, a value is read only while there is room for its copies. */
    public static final int LARGE_BYTES = 256 * 1024;

    /** A value is there as JSON, as characters and as an object at once, and then as JSON again. */
    private static final int WORK_COPIES = 5;

    /** One value whose copies are more than the budget is read alone, once idle agents have left this many budgets for it. */
    private static final double OVERSIZED_SHARE = 1.8;

    private static final long TICK_MILLIS = 50;
    private static final int SIGNALS_PER_TICK = 128;
    private static final long CALLER_WAIT_MILLIS = 2000;
    private static final int CALLERS_WAITING_MAX = 1024;
    private static final long PASS_MILLIS = 500;
    private static final long PASS_MILLIS_IN_FULL_HEAP = 10_000;

    /** Who wants an agent loaded, with the eighths of the budget up to which that is done. */
    public enum Need {
        /** A timer, a scheduled call, a restart or a deploy. It leaves room for callers. */
        WAKE(7),
        /** A request from outside, which is refused after a short wait. */
        CALLER(8),
        /** Work under way. It may overdraw the budget, since those who wait for it cannot leave memory. */
        AGENT(10);

        private final int eighths;

        Need(int eighths) {
            this.eighths = eighths;
        }
    }

    private static final class Waiters {
        final Deque<CompletableFuture<Boolean>> queue = new ArrayDeque<>();

        /** When one was last let in, or the first began to wait. */
        long admittedMillis;

        /** Whether the next may go in without room. */
        boolean hasPass;
    }

    private final Platform platform;
    private final long agentBytesMax;
    private final AtomicLong agentBytes = new AtomicLong();
    private final AtomicLong queuedBytes = new AtomicLong();
    private volatile Runnable evict = () -> {};
    private volatile boolean exhausted;
    private volatile boolean ticking;

    // Guarded by this.
    private final Map<Need, Waiters> waiters = new EnumMap<>(Need.class);
    private final Deque<CompletableFuture<Boolean>> waitingToWork = new ArrayDeque<>();

    private long workBytes;
    private long workMillis;
    private boolean hasWorkPass;
    private volatile boolean workLacksRoom;
    private volatile boolean refusesCallers;

    public MemoryBudget(Platform platform, Limits limits) {
        this.platform = platform;
        this.agentBytesMax = limits.agentBytesMax();
        for (Need need : Need.values()) {
            waiters.put(need, new Waiters());
        }
    }

    /** Counts garbage as used. */
    public static long freeHeapBytes() {
        Runtime jvm = Runtime.getRuntime();
        return jvm.maxMemory() - jvm.totalMemory() + jvm.freeMemory();
    }

    /** Whether an allocation may have failed in any thread just now, and lost a step there that no handler got to report. */
    public static boolean isHeapUsedUp() {
        return freeHeapBytes() < Runtime.getRuntime().maxMemory() / 32;
    }

    /** Sets what has idle agents leave, for as long as anybody waits for room. */
    public void evictWith(Runnable sweep) {
        evict = sweep;
    }

    public long agentBytesMax() {
        return agentBytesMax;
    }

    public void addAgentBytes(long bytes) {
        agentBytes.addAndGet(bytes);
    }

    public void addQueuedBytes(long bytes) {
        queuedBytes.addAndGet(bytes);
    }

    /** While that is so, nothing is loaded. */
    public void setExhausted(boolean value) {
        exhausted = value;
    }

    /** Whether idle agents should leave memory early. */
    public boolean isTight() {
        return agentBytes.get() >= agentBytesMax / 4 * 3;
    }

    /** Whether they should leave at once. */
    public boolean isPressed() {
        return exhausted || workLacksRoom || (ticking && !hasRoom(Need.WAKE));
    }

    public boolean areQueuesFull() {
        return queuedBytes.get() >= agentBytesMax / 2;
    }

    private boolean hasRoom(Need need) {
        // Queues that are stuck must not stop every timer, so they count only in part.
        long queued = need == Need.WAKE ? Math.min(queuedBytes.get(), agentBytesMax / 2) : 0;
        return !exhausted && agentBytes.get() + queued < agentBytesMax * (need.eighths / 8.0);
    }

    /** Refuses at once, for work that no wait would make room for. */
    public void requireRoom() {
        if (!hasRoom(Need.CALLER)) {
            throw new Refusal(
                    Refusal.Reason.UNAVAILABLE,
                    "The server holds as many agents and open sessions as it has memory for. Retry later, or raise WEIR_MEMORY.");
        }
    }

    /** Throws {@link NotReady} until there is room. */
    public void admit(Need need) {
        if (hasRoom(need) && !ticking && !refusesCallers) {
            return;
        }
        synchronized (this) {
            Waiters line = waitersFor(need);
            if (hasRoom(need) || (line.hasPass && !exhausted)) {
                line.hasPass = false;
                line.admittedMillis = platform.nowMillis();
                refusesCallers &= need != Need.CALLER;
                return;
            }
            if (need == Need.CALLER && (refusesCallers || line.queue.size() >= CALLERS_WAITING_MAX)) {
                requireRoom();
            }
            if (line.queue.isEmpty()) {
                line.admittedMillis = platform.nowMillis();
            }
            throw waitIn(line.queue);
        }
    }

    private Waiters waitersFor(Need need) {
        return requireNonNull(waiters.get(need));
    }

    private NotReady waitIn(Deque<CompletableFuture<Boolean>> queue) {
        if (!ticking) {
            platform.repeat(TICK_MILLIS, this::tick);
            ticking = true;
        }
        queue.add(new CompletableFuture<>());
        return new NotReady(queue.getLast());
    }

    /** Admits the reading of a large value, or throws {@link NotReady}. The largest is admitted alone. {@link #endWork} follows. */
    public synchronized void beginWork(long valueBytes) {
        if (!hasRoomToWork(valueBytes)) {
            workMillis = waitingToWork.isEmpty() && !workLacksRoom ? platform.nowMillis() : workMillis;
            throw waitIn(waitingToWork);
        }
        workBytes += valueBytes;
        workMillis = platform.nowMillis();
        hasWorkPass = false;
    }

    private synchronized boolean hasRoomToWork(long valueBytes) {
        long copiesBytes = (workBytes + valueBytes) * WORK_COPIES;
        return copiesBytes <= agentBytesMax
                || (workBytes == 0
                        && (hasWorkPass || agentBytes.get() + copiesBytes <= agentBytesMax * OVERSIZED_SHARE));
    }

    public boolean hasRoomToRead(long bytes) {
        return hasRoom(Need.AGENT) && (bytes < LARGE_BYTES || hasRoomToWork(bytes));
    }

    /** Whether a value is being read whose copies alone are more than the budget. */
    public synchronized boolean hasOversizedWork() {
        return workBytes * WORK_COPIES > agentBytesMax;
    }

    public void endWork(long valueBytes) {
        List<CompletableFuture<Boolean>> next = new ArrayList<>(1);
        synchronized (this) {
            workBytes -= valueBytes;
            take(waitingToWork, 1, next);
        }
        signal(next);
    }

    private boolean tick() {
        evict.run();
        List<CompletableFuture<Boolean>> next = new ArrayList<>();
        boolean again;
        synchronized (this) {
            ticking = !waitingToWork.isEmpty() || waiters.values().stream().anyMatch(line -> !line.queue.isEmpty());
            again = ticking;
            workLacksRoom = workBytes == 0 && !waitingToWork.isEmpty();
            hasWorkPass = workLacksRoom && Math.abs(platform.nowMillis() - workMillis) >= CALLER_WAIT_MILLIS;
            take(waitingToWork, workLacksRoom ? 1 : 0, next);
            waiters.forEach((need, line) -> take(line.queue, countToSignal(need, line), next));
        }
        signal(next);
        return again;
    }

    private int countToSignal(Need need, Waiters line) {
        if (line.queue.isEmpty() || hasRoom(need)) {
            return SIGNALS_PER_TICK;
        }
        // The clock may have stepped back.
        long waitedMillis = Math.abs(platform.nowMillis() - line.admittedMillis);
        if (need == Need.CALLER) {
            refusesCallers = waitedMillis >= CALLER_WAIT_MILLIS;
            return refusesCallers ? line.queue.size() : 0;
        }
        // Nothing may be able to leave before one of these has been served, so they never stand still.
        boolean heapHasRoom =
                freeHeapBytes() > Runtime.getRuntime().maxMemory() / 3 && (need == Need.AGENT || hasRoom(Need.CALLER));
        line.hasPass = waitedMillis >= (heapHasRoom ? PASS_MILLIS : PASS_MILLIS_IN_FULL_HEAP);
        return line.hasPass ? 1 : 0;
    }

    private static void take(
            Deque<CompletableFuture<Boolean>> queue, int count, List<CompletableFuture<Boolean>> into) {
        for (int left = Math.min(count, queue.size()); left > 0; left--) {
            into.add(queue.remove());
        }
    }

    /** Each of them asks again, and may have to go on waiting. */
    private static void signal(List<CompletableFuture<Boolean>> next) {
        next.forEach(waiter -> waiter.complete(true));
    }
}
