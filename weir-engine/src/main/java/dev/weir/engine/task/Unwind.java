package dev.weir.engine.task;

/** Ends the tasks of an agent that is leaving memory. Whatever they do while it passes is discarded. */
public final class Unwind extends Error {
    public Unwind() {
        super("The agent is leaving memory. Do not catch this.", null, false, false);
    }
}
