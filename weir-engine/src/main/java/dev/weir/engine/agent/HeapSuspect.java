package dev.weir.engine.agent;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.operation.BusyEffect;
import dev.weir.engine.task.Progress;
import dev.weir.engine.task.Runaway;
import java.lang.ref.WeakReference;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * An agent that may be what has filled the heap. It is made and stopped under its partition's lock.
 *
 * @param degree tells those with the same evidence apart
 * @param computingSinceMillis {@link Long#MAX_VALUE} if it is not
 * @param stop returns the threads that it has broken off
 */
public record HeapSuspect(
        Partition partition,
        Owner owner,
        Runaway cause,
        Evidence evidence,
        long degree,
        long computingSinceMillis,
        Supplier<Set<Thread>> stop) {
    public static final Comparator<HeapSuspect> LIKELIEST_LAST =
            Comparator.comparing(HeapSuspect::evidence).thenComparingLong(HeapSuspect::degree);

    private static final long UNCHECKPOINTED_STEPS_MIN = 256;

    /** The weakest comes first. */
    public enum Evidence {
        /** It has taken many steps with no checkpoint. What its tasks keep in their variables cannot be measured. */
        LONG_CALL,
        EFFECT_COMPUTES,
        CODE_RUNS,
        LARGE_FIELDS
    }

    /** Code counts as running if it has not rested since {@code runningSinceMillis}. */
    static @Nullable HeapSuspect of(
            Partition partition, AgentLifecycle lifecycle, ActiveCode code, long runningSinceMillis) {
        Progress progress = code.progress();
        Optional<BusyEffect> inEffect =
                code.execution.busyEffects().stream().min(Comparator.comparingLong(BusyEffect::sinceMillis));
        Evidence evidence;
        long degree = code.journal.work();
        if (code.execution.hasLargeValue()) {
            return null;
        } else if (code.size.bytes() > Runtime.getRuntime().maxMemory() / 4) {
            evidence = Evidence.LARGE_FIELDS;
            degree = code.size.bytes();
        } else if (progress.thread() != null && progress.busySinceMillis() <= runningSinceMillis) {
            evidence = Evidence.CODE_RUNS;
            degree = -progress.busySinceMillis();
        } else if (inEffect.isPresent()) {
            evidence = Evidence.EFFECT_COMPUTES;
            degree = -inEffect.get().sinceMillis();
        } else if (code.journal.hasStretch()
                && code.invocations().unfinishedCount() > 0
                && degree >= UNCHECKPOINTED_STEPS_MIN) {
            evidence = Evidence.LONG_CALL;
        } else {
            return null;
        }
        Runaway cause = Runaway.outOfMemory(
                progress.call() > 0
                        ? progress.call()
                        : inEffect.map(BusyEffect::call)
                                .orElse(code.invocations().onlyUnfinished()),
                null);
        // It must not keep the execution, whose memory is to be freed.
        WeakReference<ActiveCode> suspected = new WeakReference<>(code);
        return new HeapSuspect(
                partition,
                lifecycle.owner(),
                cause,
                evidence,
                degree,
                evidence == Evidence.CODE_RUNS || evidence == Evidence.EFFECT_COMPUTES ? -degree : Long.MAX_VALUE,
                () -> {
                    ActiveCode now = lifecycle.state().runningCode();
                    return now != null && now.equals(suspected.get())
                            ? lifecycle.restart(now, cause, () -> {})
                            : Set.of();
                });
    }
}
