package dev.weir.api.internal;

import java.util.concurrent.Semaphore;

/** Hands control from one thread to another. Each {@link #open} lets one {@link #pass} through, earlier or later. */
public interface Gate {
    void open();

    /** Blocks until the gate is opened. An interrupt does not end the wait. */
    void pass();

    /** Returns a gate on the JVM's own scheduling. */
    static Gate create() {
        Semaphore permits = new Semaphore(0);
        return new Gate() {
            @Override
            public void open() {
                permits.release();
            }

            @Override
            public void pass() {
                permits.acquireUninterruptibly();
            }
        };
    }
}
