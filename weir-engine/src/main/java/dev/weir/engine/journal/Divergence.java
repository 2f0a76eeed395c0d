package dev.weir.engine.journal;

import org.jspecify.annotations.Nullable;

/** The code did something other than what its journal holds. */
public final class Divergence extends RuntimeException {
    private final long step;
    private final Entry recorded;
    private final @Nullable Entry attempted;

    public Divergence(long step, Entry recorded, @Nullable Entry attempted) {
        super(null, null, false, false);
        this.step = step;
        this.recorded = recorded;
        this.attempted = attempted;
    }

    /** The number of the journal entry, from 1 after the checkpoint. */
    public long step() {
        return step;
    }

    public Entry recorded() {
        return recorded;
    }

    /** Returns null if the code took the recorded step, but gave out other values. */
    public @Nullable Entry attempted() {
        return attempted;
    }
}
