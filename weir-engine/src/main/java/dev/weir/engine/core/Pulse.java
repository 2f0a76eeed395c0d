package dev.weir.engine.core;

import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;

/** Tells whether an executor gets anything done. Each question hands it an empty job, so an idle one does too. */
public final class Pulse implements BooleanSupplier {
    private final Executor executor;
    private final Runnable probe = this::progressed;
    private volatile boolean progressed = true;

    public Pulse(Executor executor) {
        this.executor = executor;
    }

    /** Notes other work, which the empty job may be waiting behind. */
    void progressed() {
        if (!progressed) {
            progressed = true;
        }
    }

    @Override
    public boolean getAsBoolean() {
        boolean answer = progressed;
        progressed = false;
        executor.execute(probe);
        return answer;
    }
}
