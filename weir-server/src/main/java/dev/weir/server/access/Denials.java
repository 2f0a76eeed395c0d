package dev.weir.server.access;

import dev.weir.server.routes.RequestException;

/** The refusals of credentials. No message may repeat any part of a token. */
public final class Denials {
    private Denials() {}

    /** The caller is not known. */
    public static RequestException unauthorized(String message) {
        return new RequestException(401, "AUTH_UNAUTHORIZED", message);
    }

    /** The caller is known, and may not do this. */
    public static RequestException forbidden(String message) {
        return new RequestException(403, "AUTH_FORBIDDEN", message);
    }

    public static RequestException expired() {
        return unauthorized("The token has expired. Get a new one.");
    }
}
