package dev.weir.engine.agent;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Refusal;
import java.util.concurrent.atomic.AtomicLong;

/**
 * An estimate of the heap that a node's agents hold, apart from their own fields, so that new work is refused well before
 * the heap runs out. Thread-safe.
 */
public final class MemoryBudget {
    /** Measured with {@code benchmarks/run sessions}, and rounded up. */
    static final long AGENT_BYTES = 4096;

    static final long CALL_BYTES = 12_288;

    /** Each has a thread and its streams in memory whenever the agent is. */
    private static final int UNFINISHED_CALLS_MAX = 10_000;

    private final long agentBytesMax;
    private final AtomicLong agentBytes = new AtomicLong();
    private final AtomicLong queuedBytes = new AtomicLong();

    public MemoryBudget(Limits limits) {
        agentBytesMax = limits.agentBytesMax();
    }

    void addAgentBytes(long bytes) {
        agentBytes.addAndGet(bytes);
    }

    void addQueuedBytes(long bytes) {
        queuedBytes.addAndGet(bytes);
    }

    /** Whether idle agents should leave memory early. */
    boolean isTight() {
        return agentBytes.get() >= agentBytesMax / 4 * 3;
    }

    /** The limit for one agent leaves room for others, and lets that agent load at all. */
    void requireRoomForSession(long unfinishedCalls) {
        long most = Math.min(UNFINISHED_CALLS_MAX, agentBytesMax / 2 / CALL_BYTES);
        if (unfinishedCalls >= most) {
            throw new Refusal(
                    Refusal.Reason.TOO_MANY,
                    "The agent has its limit of " + most
                            + " open sessions. Close or delete some, or give them an expiry.");
        }
    }

    boolean areQueuesFull() {
        return queuedBytes.get() >= agentBytesMax / 2;
    }

    boolean hasRoom() {
        return agentBytes.get() < agentBytesMax;
    }

    void requireRoom() {
        if (!hasRoom()) {
            throw new Refusal(
                    Refusal.Reason.UNAVAILABLE,
                    "The server holds as many agents and open sessions as it has memory for. Retry later, or raise WEIR_MEMORY.");
        }
    }
}
