package dev.weir.engine.access;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.stream.RateLimit;

/** The node's limits on making forks, of agents and of plain streams alike. Thread-safe. */
public final class ForkAdmission {
    private final Limits limits;
    private final RateLimit rate = new RateLimit();
    private long copyingBytes;

    public ForkAdmission(Limits limits) {
        this.limits = limits;
    }

    /** Refuses one more fork of something that has {@code forks} already. */
    public void requireRoom(int forks) {
        if (forks >= limits.forksPerSourceMax()) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The source has its limit of " + limits.forksPerSourceMax() + " forks. Start afresh instead.");
        }
    }

    public synchronized void admit(long nowMillis) {
        if (!rate.admit(limits.forksPerSecondMax(), nowMillis)) {
            throw new Refusal(
                    Refusal.Reason.TOO_MANY,
                    "This node makes " + limits.forksPerSecondMax() + " forks a second. Retry later.");
        }
    }

    /** Accounts for more of a checkpoint or a journal in memory, of which one fork then holds {@code totalBytes}. */
    public synchronized void copy(long bytes, long totalBytes) {
        if (totalBytes > limits.forkHistoryBytesMax()) {
            throw new Refusal(
                    Refusal.Reason.TOO_LARGE,
                    "The agent's checkpoint and its history from there to the cut are more than "
                            + limits.forkHistoryBytesMax()
                            + " bytes. Fork at an earlier offset, or raise --max-fork-history.");
        }
        if (copyingBytes + bytes > 2 * limits.forkHistoryBytesMax()) {
            throw new Refusal(Refusal.Reason.TOO_MANY, "This node is busy with other large forks. Retry later.");
        }
        copyingBytes += bytes;
    }

    public synchronized void copied(long bytes) {
        copyingBytes -= bytes;
    }
}
