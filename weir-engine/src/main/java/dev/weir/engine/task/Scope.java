package dev.weir.engine.task;

import dev.weir.engine.core.Platform;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What ends with one invocation. Guarded by the partition's lock; the task that has the turn may close it without. */
public final class Scope {
    private final Set<Runnable> closers = new LinkedHashSet<>();
    private final Set<Runnable> drops = new LinkedHashSet<>();
    private final Activity activity;
    private boolean over;
    /** Whether the scheduler lists it as changed since the last checkpoint. */
    boolean touched;

    public Scope(Activity activity) {
        this.activity = activity;
    }

    public Activity activity() {
        return activity;
    }

    /** Has the invocation's last task run the closer, which may take steps. */
    public void add(Runnable closer) {
        requireOpen();
        closers.add(closer);
    }

    public void remove(Runnable closer) {
        closers.remove(closer);
    }

    public void requireOpen() {
        if (over) {
            throw new IllegalStateException(
                    "The call that this stream belongs to is over. Read it in the method, or in a"
                            + " stream that the method returns.");
        }
    }

    /** Runs as the invocation's last task. */
    public void close() {
        over = true;
        if (!closers.isEmpty()) {
            List.copyOf(closers).forEach(Runnable::run);
        }
    }

    /** Has something that the journal knows nothing of dropped by {@link #drop}. */
    public void addDrop(Runnable drop) {
        requireOpen();
        drops.add(drop);
    }

    public void removeDrop(Runnable drop) {
        drops.remove(drop);
    }

    /** Called when the invocation is over or its agent leaves memory. */
    public void drop(Platform platform) {
        drops.forEach(platform::startEffectThread);
        drops.clear();
    }
}
