package dev.weir.engine.agent;

import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Refusal;

/** What one agent counts for in the node's memory budget. Guarded by the partition's lock. */
final class MemoryCharge {
    /** Measured with {@code benchmarks/run sessions} and with heap histograms, and rounded up. */
    private static final long AGENT_BYTES = 6144;

    private static final long CALL_BYTES = 12_288;

    /** Each has a thread and its streams in memory whenever the agent is. */
    private static final int UNFINISHED_CALLS_MAX = 10_000;

    private final MemoryBudget memory;
    private long chargedBytes;

    MemoryCharge(MemoryBudget memory) {
        this.memory = memory;
    }

    void update(AgentState state) {
        ActiveCode code = state.activeCode();
        long own = code == null ? 0 : code.invocations().unfinishedCount() * CALL_BYTES + code.size.bytes();
        // One agent must leave room for others. It is paused if it grows far beyond that.
        long bytes = state instanceof AgentState.Unloaded ? 0 : AGENT_BYTES + Math.min(own, memory.agentBytesMax() / 2);
        if (bytes != chargedBytes) {
            memory.addAgentBytes(bytes - chargedBytes);
            chargedBytes = bytes;
        }
    }

    /** The limit for one agent leaves room for others, and lets that agent load at all. */
    static void requireRoomForSession(MemoryBudget memory, long unfinishedCalls) {
        long most = Math.min(UNFINISHED_CALLS_MAX, memory.agentBytesMax() / 2 / CALL_BYTES);
        if (unfinishedCalls >= most) {
            throw new Refusal(
                    Refusal.Reason.TOO_MANY,
                    "The agent has its limit of " + most
                            + " open sessions. Close or delete some, or give them an expiry.");
        }
    }
}
