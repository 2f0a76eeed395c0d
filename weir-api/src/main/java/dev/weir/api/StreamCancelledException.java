package dev.weir.api;

/** Thrown by a read after the last item of a stream that was cancelled or deleted rather than completed. */
public final class StreamCancelledException extends RuntimeException {
    public StreamCancelledException(String message) {
        super(message);
    }
}
