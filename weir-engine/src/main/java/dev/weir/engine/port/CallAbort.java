package dev.weir.engine.port;

import dev.weir.api.internal.Unwind;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.task.Scheduler;
import dev.weir.engine.task.Task;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;

/**
 * Ends a call whose code ran away, and was stopped with its execution. The next execution replays what the journal has, and the
 * call's task then throws instead of going on. So its fields are as they were at its last step, in every replay. Guarded by the
 * partition's lock; the task that has the turn may ask without.
 */
public final class CallAbort {
    private final Scheduler scheduler;
    private long wanted;
    private LongConsumer cancelOutputs = _ -> {};

    CallAbort(Scheduler scheduler) {
        this.scheduler = scheduler;
    }

    /** {@code call} is aborted if it runs in the turn that the journal leaves unfinished. It may be 0, for none. */
    public void prepare(long call, LongConsumer onAbort) {
        wanted = call;
        cancelOutputs = onAbort;
    }

    void turnEndedLive() {
        wanted = 0;
    }

    boolean isDue(History history, Task task) {
        long call =
                history.isLive() ? wanted : history.upcoming() instanceof Entry.Aborted(long recorded) ? recorded : 0;
        return call != 0 && call == task.scope().activity().call() && !task.isCodeFinished();
    }

    /** Is called wherever a task is about to return to the application's code. */
    void throwIfDue(History history, Task task) {
        if (isDue(history, task)) {
            long call = task.scope().activity().call();
            wanted = history.isLive() ? 0 : wanted;
            history.take(new Entry.Aborted(call));
            cancelOutputs.accept(call);
            scheduler.abort(task, () -> new CancellationException("The call was cancelled"));
            throw new Unwind.OfCall();
        }
    }
}
