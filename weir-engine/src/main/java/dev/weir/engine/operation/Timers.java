package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Hold;
import dev.weir.engine.port.Turns;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableSet;
import java.util.TreeSet;

/**
 * When the operations of one run want to be asked for news again. Only a time that is near is given to the platform,
 * which cannot take one back; for a distant one the agent may leave memory and return by an alarm. Guarded by the
 * partition's lock.
 */
public final class Timers {
    /** Longer than an alarm can be late by, so that an agent is back in time. */
    public static final long NEAR_MILLIS = 2000;

    private static final long LATEST_MILLIS = Long.MAX_VALUE - 1;

    private final Turns turns;
    private final HeldOperations held;
    private final Map<Operation, Long> due = new HashMap<>();
    private final NavigableSet<Operation> byTime =
            new TreeSet<>(Comparator.<Operation>comparingLong(operation -> requireNonNull(due.get(operation)))
                    .thenComparingLong(operation -> operation.number));
    private long armedMillis = Long.MAX_VALUE;

    Timers(Turns turns) {
        this.turns = turns;
        this.held = new HeldOperations(turns);
    }

    /** Has to come before the run is live. */
    public void obey(Hold hold) {
        held.obey(hold);
    }

    /** Tells whether an operation has to wait for the store's release. If so, it is asked for news again then. */
    boolean isHeld(Operation operation) {
        return held.detain(operation);
    }

    public boolean isAnyHeld() {
        return !held.isEmpty();
    }

    /** Has those that were held go on, if the store has been released. */
    public void resumeHeld() {
        if (held.letFirstGo()) {
            turns.loop().dispatch();
        }
    }

    /** Adds a duration to a time, rounding up and never overflowing. */
    static long after(long millis, Duration duration) {
        if (duration.isNegative()) {
            return millis;
        }
        return duration.toSeconds() >= (LATEST_MILLIS - millis) / 1000 - 1
                ? LATEST_MILLIS
                : millis + duration.plusNanos(999_999).toMillis();
    }

    /** Tells whether a time has come. If not, the operation is asked for news again then. */
    boolean hasCome(Operation operation, long dueMillis) {
        clear(operation);
        if (dueMillis <= turns.nowMillis()) {
            return true;
        }
        due.put(operation, dueMillis);
        byTime.add(operation);
        arm();
        return false;
    }

    void clear(Operation operation) {
        held.remove(operation);
        if (due.containsKey(operation)) {
            byTime.remove(operation);
            due.remove(operation);
        }
    }

    public long nextDueMillis() {
        return byTime.isEmpty() ? Long.MAX_VALUE : requireNonNull(due.get(byTime.first()));
    }

    boolean isAnyNear() {
        return nextDueMillis() - turns.nowMillis() <= NEAR_MILLIS;
    }

    /** Has the platform ring for the earliest time, if that is near. */
    public void arm() {
        long next = nextDueMillis();
        if (next < armedMillis && isAnyNear()) {
            armedMillis = next;
            turns.partition().schedule(Math.max(0, next - turns.nowMillis()), () -> ring(next));
        }
    }

    private void ring(long forMillis) {
        turns.partition().locked(() -> {
            armedMillis = armedMillis == forMillis ? Long.MAX_VALUE : armedMillis;
            while (nextDueMillis() <= turns.nowMillis()) {
                Operation operation = byTime.first();
                clear(operation);
                turns.sources().add(operation);
            }
            arm();
            turns.loop().dispatch();
        });
    }

    void stop() {
        byTime.clear();
        due.clear();
    }
}
