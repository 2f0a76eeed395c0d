package dev.weir.store;

import org.jspecify.annotations.Nullable;

/** The store cannot do what was asked. The message names the cause and the fix, for an operator. */
public class StoreException extends RuntimeException {
    public StoreException(String message) {
        super(message);
    }

    public StoreException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
