package dev.weir.protocol.streams;

/**
 * How a stream ended.
 *
 * @param code the public error code of a failed stream, else empty
 * @param message what went wrong in a failed stream, else empty. It is for the application and its operators alone
 * @param publicMessage what any caller may be told of that, or empty if only the code
 * @param status the HTTP status if the agent's code has refused, else 0
 */
public record Ending(Kind kind, String code, String message, String publicMessage, int status) {
    public static final Ending COMPLETED = new Ending(Kind.COMPLETED, "", "", "", 0);
    public static final Ending CANCELLED = new Ending(Kind.CANCELLED, "", "", "", 0);

    public static final String PRODUCER_ERROR = "producer-error";
    public static final String INVOCATION_FAILED = "invocation-failed";
    public static final String RESOURCE_EXHAUSTED = "resource-exhausted";

    public enum Kind {
        COMPLETED,
        FAILED,
        CANCELLED
    }

    public static Ending failed(String code, String message) {
        return new Ending(Kind.FAILED, code, message, "", 0);
    }

    /** Agent code has thrown an exception, which the reference leads an operator to. */
    public static Ending threw(String code, String message, String reference) {
        return new Ending(
                Kind.FAILED,
                code,
                message,
                "The agent failed. The server's log has the cause, under the reference " + reference + ".",
                0);
    }

    public static Ending refused(int status, String code, String message) {
        return new Ending(Kind.FAILED, code, "Refused with " + status + " " + code + ": " + message, message, status);
    }

    public boolean isRefusal() {
        return status != 0;
    }

    /** Says why it failed. Only the admin is told of an exception. */
    public String describe(boolean toAdmin) {
        if (toAdmin || isRefusal() || code.equals(RESOURCE_EXHAUSTED)) {
            return message;
        }
        return publicMessage.isEmpty() ? "The agent failed. The server's log has the cause." : publicMessage;
    }

    /** Whether the stream stopped short, which HTTP reports as cancelled for a failure too. */
    public boolean isAbrupt() {
        return kind != Kind.COMPLETED;
    }

    public boolean isFailure() {
        return kind == Kind.FAILED;
    }
}
