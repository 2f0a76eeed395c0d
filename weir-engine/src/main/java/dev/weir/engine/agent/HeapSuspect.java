package dev.weir.engine.agent;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.task.Progress;
import dev.weir.engine.task.Runaway;
import java.lang.ref.WeakReference;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An agent that may be what has filled the heap. It is made and stopped under its partition's lock.
 *
 * @param weight how much speaks for that
 */
public record HeapSuspect(Partition partition, Owner owner, Runaway cause, long weight, Supplier<Set<Thread>> stop) {
    private static final long LARGE = 3L << 40;
    private static final long RUNNING = 2L << 40;
    private static final long IN_EFFECT = 1L << 40;

    /** Code that stays in one turn for less has not been the cause. */
    private static final long RUNNING_MILLIS_MIN = 10;

    public boolean isRunning() {
        return weight >= IN_EFFECT;
    }

    static @Nullable HeapSuspect of(Partition partition, AgentLifecycle lifecycle, ActiveCode code) {
        Progress progress = code.progress();
        long runningMillis = progress.thread() == null ? 0 : code.execution.millisSinceRest();
        Optional<Long> inEffect = code.execution.busyEffects().values().stream().findFirst();
        long weight;
        if (code.size.bytes() > Runtime.getRuntime().maxMemory() / 4) {
            weight = LARGE + (code.size.bytes() >> 10);
        } else if (runningMillis >= RUNNING_MILLIS_MIN) {
            weight = RUNNING + runningMillis;
        } else if (inEffect.isPresent()) {
            weight = IN_EFFECT;
        } else {
            // What a waiting task keeps in its variables cannot be measured, and grows with the steps that it has
            // taken.
            weight = code.journal.hasStretch() && code.invocations().unfinishedCount() > 0 ? code.journal.work() : 0;
        }
        if (weight == 0 || code.execution.hasLargeValue()) {
            return null;
        }
        long call = progress.call() > 0
                ? progress.call()
                : inEffect.orElse(code.invocations().onlyUnfinished());
        Runaway cause = Runaway.outOfMemory(call, null);
        // It must not keep the execution, whose memory is to be freed.
        WeakReference<ActiveCode> suspected = new WeakReference<>(code);
        return new HeapSuspect(partition, lifecycle.owner(), cause, weight, () -> {
            ActiveCode now = lifecycle.state().activeCode();
            return now != null && now.equals(suspected.get()) && !(lifecycle.state() instanceof AgentState.Paused)
                    ? lifecycle.restart(now, cause, () -> {})
                    : Set.of();
        });
    }
}
