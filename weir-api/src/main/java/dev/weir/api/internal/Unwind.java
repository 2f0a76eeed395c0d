package dev.weir.api.internal;

/**
 * Ends application code that Weir has stopped. Whatever a task does while this passes is discarded. In instrumented
 * classes no {@code catch} clause gets it.
 */
public class Unwind extends Error {
    private static final long serialVersionUID = 1;

    public Unwind() {
        this("Weir has stopped this code. Do not catch this.");
    }

    private Unwind(String message) {
        super(message, null, false, false);
    }

    /** Ends only a task of one call, which was cancelled and would not end by itself. Its agent goes on. */
    public static final class OfCall extends Unwind {
        private static final long serialVersionUID = 1;

        public OfCall() {
            super("The call was cancelled. Do not catch this.");
        }
    }
}
