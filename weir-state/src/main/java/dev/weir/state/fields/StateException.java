package dev.weir.state.fields;

import org.jspecify.annotations.Nullable;

/** Fields cannot be stored, or stored ones do not fit. The message names the field and the fix, and holds no value. */
public final class StateException extends RuntimeException {
    /** Has no stack trace, since one may be thrown after every turn of an agent. */
    public StateException(String message, @Nullable Throwable cause) {
        super(message, cause, true, false);
    }
}
