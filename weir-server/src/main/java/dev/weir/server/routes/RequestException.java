package dev.weir.server.routes;

import dev.weir.protocol.streams.Ending;

/** A request that is refused. The message is for the client, and there is no stack trace, as nothing is broken. */
public final class RequestException extends RuntimeException {
    private final int status;
    private final String code;
    private final boolean ofAgent;

    public RequestException(int status, String code, String message) {
        this(status, code, message, false);
    }

    private RequestException(int status, String code, String message, boolean ofAgent) {
        super(message, null, false, false);
        this.ofAgent = ofAgent;
        this.status = status;
        this.code = code;
    }

    /** Passes on what an agent's code has refused with. */
    public static RequestException ofAgent(Ending refusal) {
        return new RequestException(refusal.status(), refusal.code(), refusal.publicMessage(), true);
    }

    /** The same for a caller whose client repeats 408 and 429 by itself, and would get this outcome for ever. */
    public static RequestException ofAgentUnretried(Ending refusal, int substitute) {
        return new RequestException(
                unretried(refusal.status(), substitute), refusal.code(), refusal.publicMessage(), true);
    }

    public static int unretried(int status, int substitute) {
        return status == 408 || status == 429 ? substitute : status;
    }

    /** Whether its code is the application's, and so means nothing to Weir. */
    public boolean isOfAgent() {
        return ofAgent;
    }

    static RequestException missingValue(String message) {
        return new RequestException(400, "REQUEST_MISSING_VALUE", message);
    }

    static RequestException badValue(String message) {
        return new RequestException(400, "REQUEST_VALUE_PARSING_FAILED", message);
    }

    /** Returns the HTTP status of the response. */
    public int status() {
        return status;
    }

    /** Returns the error code of the response, such as {@code ROUTE_NOT_FOUND}. */
    public String code() {
        return code;
    }
}
