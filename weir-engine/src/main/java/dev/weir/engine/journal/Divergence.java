package dev.weir.engine.journal;

/** The code did something other than what its journal holds. */
public final class Divergence extends RuntimeException {
    private final long step;
    private final Entry recorded;
    private final Entry attempted;

    public Divergence(long step, Entry recorded, Entry attempted) {
        super(null, null, false, false);
        this.step = step;
        this.recorded = recorded;
        this.attempted = attempted;
    }

    /** The number of the journal entry, from 1. */
    public long step() {
        return step;
    }

    public Entry recorded() {
        return recorded;
    }

    public Entry attempted() {
        return attempted;
    }
}
