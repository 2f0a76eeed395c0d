package dev.weir.api;

import static java.util.Objects.requireNonNull;

import java.util.regex.Pattern;

/**
 * Refuses a call, or ends a stream, in words that are meant for the caller. Of any other exception an outside caller gets
 * only a reference. It is not logged, and the agent's fields stay as the code left them.
 */
public class RefusedException extends RuntimeException {
    private static final Pattern CODE = Pattern.compile("[A-Za-z0-9_.-]{1,64}");

    private final int status;
    private final String code;

    /**
     * @param status an HTTP status from 400 to 499
     * @param code a word for programs, such as {@code ALREADY_REFUNDED}: 1 to 64 ASCII letters, digits, {@code _}, {@code .} and {@code -}
     * @param message a sentence for people
     */
    public RefusedException(int status, String code, String message) {
        super(requireNonNull(message, "message"));
        if (status < 400 || status > 499) {
            throw new IllegalArgumentException("A refusal's status is from 400 to 499, not " + status);
        }
        if (!CODE.matcher(code).matches()) {
            throw new IllegalArgumentException("A refusal's code has 1 to 64 ASCII letters, digits, _, . and -");
        }
        this.status = status;
        this.code = code;
    }

    public final int status() {
        return status;
    }

    public final String code() {
        return code;
    }
}
