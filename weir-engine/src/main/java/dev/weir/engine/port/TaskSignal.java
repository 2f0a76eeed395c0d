package dev.weir.engine.port;

import dev.weir.api.internal.Host;
import dev.weir.engine.task.Task;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.function.Predicate;
import java.util.function.ToIntFunction;

/** Tasks that wait for another task, woken in the order in which they began to wait. */
public final class TaskSignal implements Host.Signal {
    private final Turns turns;
    private final Set<Task> waiting = new LinkedHashSet<>();

    TaskSignal(Turns turns) {
        this.turns = turns;
    }

    @Override
    public boolean await() {
        turns.beforeRead(this);
        boolean[] enlisted = {false};
        return turns.<Boolean>call(task -> {
            boolean woken = enlisted[0] && !waiting.contains(task);
            waiting.remove(task);
            task.throwIfAborted();
            if (woken) {
                return true;
            }
            enlisted[0] = waiting.add(task);
            task.arriveAt(this);
            return null;
        });
    }

    /** Runs some other wait of the calling task, which asks the predicate whether this signal has ended it. */
    public int during(ToIntFunction<Predicate<Task>> wait) {
        turns.call(waiting::add);
        try {
            return wait.applyAsInt(task -> !waiting.contains(task));
        } finally {
            turns.call(waiting::remove);
        }
    }

    @Override
    public void wakeAll() {
        turns.call(_ -> {
            waiting.forEach(turns.scheduler()::wake);
            waiting.clear();
            return true;
        });
    }
}
