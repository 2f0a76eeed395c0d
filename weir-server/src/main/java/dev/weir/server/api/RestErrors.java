package dev.weir.server.api;

import dev.weir.engine.core.Refusal;
import dev.weir.protocol.session.SessionException;
import dev.weir.protocol.streams.Ending;
import dev.weir.server.access.Denials;
import dev.weir.server.routes.RequestException;

/** Gives refusals the statuses and codes that clients of the REST API know. */
final class RestErrors {
    /** The code for a request that is malformed. */
    static final String INVALID = "VALIDATION_ERROR";

    /** The code for values that do not fit the agent's types. */
    static final String ILL_TYPED = "TYPE_CHECKER_ERROR";

    private RestErrors() {}

    static RequestException invalid(String message) {
        return new RequestException(400, INVALID, message);
    }

    static RequestException illTyped(String message) {
        return new RequestException(400, ILL_TYPED, message);
    }

    static RequestException of(SessionException refusal, String codeOfBadValue) {
        return switch (refusal.code()) {
            case UNAUTHORIZED -> Denials.forbidden(refusal.text());
            case NOT_FOUND -> new RequestException(404, "RESOURCE_NOT_FOUND", refusal.text());
            default -> new RequestException(400, codeOfBadValue, refusal.text());
        };
    }

    static Throwable ofEngine(Throwable failure) {
        return failure instanceof Refusal refusal && refusal.reason() == Refusal.Reason.CONFLICT
                ? new RequestException(409, "RESOURCE_ALREADY_EXISTS", String.valueOf(refusal.getMessage()))
                : failure;
    }

    static RequestException ofRefusal(Ending refusal) {
        return RequestException.ofAgentUnretried(refusal, 422);
    }
}
