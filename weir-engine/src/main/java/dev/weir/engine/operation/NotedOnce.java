package dev.weir.engine.operation;

import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.RecordedSteps;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** What an agent's journal has noted once, and does not note again. Guarded by the partition's lock. */
public final class NotedOnce {
    private final Set<String> patches = new TreeSet<>();
    private byte[] config = {};
    private boolean changed;

    byte[] config() {
        return config;
    }

    void setConfig(byte[] recorded) {
        config = recorded;
        changed = true;
    }

    boolean hasPassed(String guard) {
        return patches.contains(guard);
    }

    void pass(String guard) {
        changed |= patches.add(guard);
    }

    /** Whether it differs from the last checkpoint. */
    public boolean hasChanged() {
        return changed;
    }

    /** Returns it for a checkpoint. */
    public Checkpoint.Context take(@Nullable RecordedSteps constructor) {
        changed = false;
        return new Checkpoint.Context(constructor, config, List.copyOf(patches));
    }

    public void restore(Checkpoint.Context context) {
        config = context.config();
        patches.addAll(context.patches());
    }
}
