package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Unit;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.task.Task;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A durable timer. */
final class TimerOperation extends Operation {
    final Promise<Unit> promise =
            new Promise<>(this, Task.Wait.BOUNDED, _ -> Unit.VALUE, () -> operations.finish(this));
    private final Duration duration;
    private long dueMillis;

    TimerOperation(Operations operations, Duration duration) {
        super(operations, Entry.Kind.TIMER, "");
        this.duration = requireNonNull(duration);
    }

    @Override
    void writeMemo(Out out) {
        out.number(Timers.after(turns.nowMillis(), duration));
    }

    @Override
    void began(In memo, Task task) {
        dueMillis = memo.number();
        promise.startedBy(task);
    }

    @Override
    public Entry.@Nullable Event event() {
        return !operations.timers().isHeld(this) && operations.timers().hasCome(this, dueMillis)
                ? new Entry.Finished(number, new byte[0])
                : null;
    }

    @Override
    void deliver(Entry.OperationEvent event) {
        if (!(event instanceof Entry.Finished finished)) {
            throw unexpected(event);
        }
        operations.finish(this);
        promise.fulfil(finished.outcome());
    }

    @Override
    boolean isActive() {
        return false;
    }

    /** A timer that no task and no field refers to has nothing left to do, so a checkpoint leaves it out. */
    @Override
    boolean allowsCheckpoint() {
        return true;
    }

    @Override
    boolean reachesOutside() {
        return false;
    }
}
