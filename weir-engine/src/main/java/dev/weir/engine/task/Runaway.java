package dev.weir.engine.task;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Stops an agent for what its code takes of the machine. That says nothing about its logic, so it enters no journal. */
public final class Runaway extends RuntimeException {
    private static final int CAUSES_MAX = 16;

    private final long call;

    /** {@code call} is the one whose code was running, or 0. */
    public Runaway(String what, long call, @Nullable Throwable cause) {
        this(call, (call > 0 ? "call " + call : "it") + " " + what, cause);
    }

    private Runaway(long call, String message, @Nullable Throwable cause) {
        super(message, cause, false, false);
        this.call = call;
    }

    public Runaway withoutCause() {
        return new Runaway(call, requireNonNull(getMessage()), null);
    }

    public static Runaway of(VirtualMachineError error, long call) {
        return error instanceof OutOfMemoryError
                ? outOfMemory(call, error)
                : new Runaway(
                        "meets a " + error.getClass().getSimpleName()
                                + " inside Weir, as when it waits too deep in a recursion. See the server's log",
                        call,
                        error);
    }

    public static Runaway outOfMemory(long call, @Nullable Throwable cause) {
        return new Runaway("runs out of memory. Make it keep less, or raise WEIR_MEMORY", call, cause);
    }

    public long call() {
        return call;
    }

    /** Whether an exception is, or was caused by, lack of memory. It may run the application's code. */
    public static boolean lacksMemory(Throwable thrown) {
        Throwable next = thrown;
        for (int depth = 0; next != null && depth < CAUSES_MAX; depth++) {
            if (next instanceof OutOfMemoryError) {
                return true;
            }
            try {
                next = next.getCause();
            } catch (RuntimeException | StackOverflowError _) {
                return false;
            }
        }
        return false;
    }
}
