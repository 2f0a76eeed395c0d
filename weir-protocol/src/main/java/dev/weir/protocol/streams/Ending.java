package dev.weir.protocol.streams;

/**
 * How a stream ended.
 *
 * @param code the public error code of a failed stream, else empty
 * @param message what went wrong in a failed stream, else empty
 */
public record Ending(Kind kind, String code, String message) {
    public static final Ending COMPLETED = new Ending(Kind.COMPLETED, "", "");
    public static final Ending CANCELLED = new Ending(Kind.CANCELLED, "", "");

    public static final String PRODUCER_ERROR = "producer-error";
    public static final String INVOCATION_FAILED = "invocation-failed";
    public static final String RESOURCE_EXHAUSTED = "resource-exhausted";

    public enum Kind {
        COMPLETED,
        FAILED,
        CANCELLED
    }

    public static Ending failed(String code, String message) {
        return new Ending(Kind.FAILED, code, message);
    }

    /** Whether the stream stopped short, which HTTP reports as cancelled for a failure too. */
    public boolean isAbrupt() {
        return kind != Kind.COMPLETED;
    }

    public boolean isFailure() {
        return kind == Kind.FAILED;
    }
}
