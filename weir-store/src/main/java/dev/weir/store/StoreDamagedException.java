package dev.weir.store;

import org.jspecify.annotations.Nullable;

/** Data that was acknowledged is missing or altered. Retrying does not help. */
public final class StoreDamagedException extends StoreException {
    public StoreDamagedException(String message) {
        super(message);
    }

    public StoreDamagedException(String message, @Nullable Throwable cause) {
        super(message, cause);
    }
}
