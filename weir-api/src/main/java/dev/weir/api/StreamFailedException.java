package dev.weir.api;

/** Thrown by a read after the last item of a stream that failed, or when a method has waited too long for an item. */
public final class StreamFailedException extends RuntimeException {
    public StreamFailedException(String message) {
        super(message);
    }

    public StreamFailedException(String message, Throwable cause) {
        super(message, cause);
    }
}
