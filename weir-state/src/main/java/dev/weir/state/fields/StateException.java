package dev.weir.state.fields;

import org.jspecify.annotations.Nullable;

/** Fields cannot be stored, or stored ones do not fit. The message names the field and the fix, and holds no value. */
public final class StateException extends RuntimeException {
    public StateException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
