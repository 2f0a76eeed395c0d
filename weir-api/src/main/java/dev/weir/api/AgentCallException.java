package dev.weir.api;

/** A call to an agent gave no result. */
public final class AgentCallException extends RuntimeException {
    /** Why there is no result. */
    public enum Reason {
        /**
         * The method threw. For an agent, an embedding program or the admin token, the message has the exception's type and text. Other clients get a reference to the server's log. Within one JVM a {@link RefusedException} is also the cause.
         */
        FAILED,
        /** The call was not accepted, as when an agent awaits itself. A client also gets this for a refusal over REST. */
        REFUSED,
        /** A method body waited too long, as in a cycle of calls, or a client's server stayed away. It may still run. */
        TIMED_OUT,
        /** The caller is a fork, and the call is its origin's. */
        FORKED
    }

    private final Reason reason;

    public AgentCallException(Reason reason, String message) {
        super(message);
        this.reason = reason;
    }

    public Reason reason() {
        return reason;
    }
}
