package dev.weir.engine.task;

import org.jspecify.annotations.Nullable;

/** Something that says nothing about the agent's logic, so it must stop the agent and not become its result. */
public class Fault extends RuntimeException {
    public Fault(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
