package dev.weir.engine.agent;

import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.engine.operation.Timers;
import org.jspecify.annotations.Nullable;

/** Writes one agent's {@link Lifecycle}, in the commit of whatever changes it. Guarded by the partition's lock. */
final class LifecycleRecord {
    private final Partition partition;
    private final Alarms alarms;
    private final Owner owner;
    /** What was written last. Null stands for anything but runnable or paused, and for not knowing. */
    private @Nullable Lifecycle written;

    LifecycleRecord(Partition partition, Alarms alarms, Owner owner) {
        this.partition = partition;
        this.alarms = alarms;
        this.owner = owner;
    }

    boolean isRunnable() {
        return written instanceof Lifecycle.Ready;
    }

    /** Also has retention look at the agent again. */
    void setRunnable() {
        if (!isRunnable()) {
            write(Lifecycle.RUNNABLE);
            partition
                    .records()
                    .put(
                            Table.AGEING_AGENTS.key(owner).toKey(),
                            Codec.NUMBER,
                            partition.platform().nowMillis());
        }
    }

    void setPaused(Lifecycle.Paused paused) {
        write(paused);
    }

    /** {@code nextDueMillis} is that of its next timer, or {@link Long#MAX_VALUE}. */
    void setAsleep(long nextDueMillis) {
        if (nextDueMillis == Long.MAX_VALUE) {
            partition.records().delete(Lifecycle.key(owner));
        } else {
            write(new Lifecycle.Asleep(nextDueMillis));
            alarms.set(nextDueMillis - Timers.NEAR_MILLIS, Lifecycle.key(owner));
        }
        written = null;
    }

    private void write(Lifecycle next) {
        written = next;
        partition.records().put(Lifecycle.key(owner), Lifecycle.CODEC, next);
    }
}
