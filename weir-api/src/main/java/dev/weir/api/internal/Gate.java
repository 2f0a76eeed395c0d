package dev.weir.api.internal;

/** Hands control from one thread to another. Each {@link #open} lets one {@link #pass} through, earlier or later. */
public interface Gate {
    void open();

    /** Blocks until the gate is opened. An interrupt does not end the wait. */
    void pass();

    /** Returns a gate on the JVM's own scheduling. */
    static Gate create() {
        return new SystemGate();
    }
}
