package dev.weir.engine.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Partition;
import dev.weir.engine.task.Progress;
import dev.weir.engine.task.Runaway;

/** Stops one agent's code when it has stalled. Guarded by the partition's lock. */
final class RunawayWatch {
    final StallDetector stalls;

    private final AgentServices services;
    private final AgentLifecycle lifecycle;

    RunawayWatch(Partition partition, AgentServices services, AgentLifecycle lifecycle) {
        this.services = services;
        this.lifecycle = lifecycle;
        this.stalls = new StallDetector(partition, services);
    }

    /** Returns whether the code may go on. */
    boolean check(ActiveCode code, long nowMillis) {
        if (code.execution.finishHalt()) {
            return false;
        }
        Progress progress = code.progress();
        StallDetector.Stall stall =
                stalls.observe(code.record().name(), progress, code.journal.isReplaying(), nowMillis);
        if (stall != null) {
            stop(code, stall, progress);
        }
        return stall == null;
    }

    private void stop(ActiveCode code, StallDetector.Stall stall, Progress progress) {
        Thread thread = requireNonNull(progress.thread());
        long seconds = services.limits().stepTimeout().toSeconds();
        Runaway cause = new Runaway(
                switch (stall) {
                    case CANCELLED -> "goes on running although it was cancelled";
                    case SPINS ->
                        "has computed for " + seconds
                                + " s without a step. End its loop, move slow work into an effect, or raise the step timeout";
                    case LOCKED ->
                        "waits for a lock that another of its tasks holds while it waits. Remove the lock or synchronized";
                    case BLOCKS ->
                        "has blocked for " + seconds + " s. Move what blocks into an effect, or raise the step timeout";
                },
                progress.call(),
                null);
        if (stall == StallDetector.Stall.LOCKED || stall == StallDetector.Stall.BLOCKS) {

            var _ = lifecycle.restart(code, cause, () -> {
                if (stall == StallDetector.Stall.BLOCKS || stalls.wasOwnLock(thread)) {
                    services.suspects().strike(lifecycle.owner(), cause);
                }
            });
        } else if (stall == StallDetector.Stall.SPINS || !lifecycle.abort(code, progress.call())) {
            lifecycle.convict(code, cause);
        }
    }
}
