package dev.weir.server.routes;

/** A request that is refused. The message is for the client, and there is no stack trace, as nothing is broken. */
public final class RequestException extends RuntimeException {
    private final int status;
    private final String code;

    public RequestException(int status, String code, String message) {
        super(message, null, false, false);
        this.status = status;
        this.code = code;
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
