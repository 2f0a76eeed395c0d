package dev.weir.engine.task;

import static java.util.Objects.requireNonNull;

import org.jspecify.annotations.Nullable;

/** Stops an agent for what its code takes of the machine. That says nothing about its logic, so it enters no journal. */
public final class Runaway extends RuntimeException {
    private static final int CAUSES_MAX = 16;

    private static final int STRIKES = 2;
    private static final int STRIKES_OF_BYSTANDER = 8;

    private final long call;
    private final int strikes;

    /** {@code call} is the one whose code was running, or 0. */
    public Runaway(String what, long call, @Nullable Throwable cause) {
        this((call > 0 ? "call " + call : "it") + " " + what, call, cause, STRIKES);
    }

    private Runaway(String message, long call, @Nullable Throwable cause, int strikes) {
        super(message, cause, false, false);
        this.call = call;
        this.strikes = strikes;
    }

    public Runaway withoutCause() {
        return new Runaway(requireNonNull(getMessage()), call, null, strikes);
    }

    public static Runaway leaksOutside(long call) {
        return new Runaway(
                "was computing while the heap filled with what no agent holds. Look for a static field or a cache that it fills",
                call,
                null);
    }

    /** For code that was merely running when somebody's memory ran out. */
    public static Runaway metShortage(long call) {
        return new Runaway(
                "the heap has run out while its code ran. Make it keep less, or raise -Xmx",
                call,
                null,
                STRIKES_OF_BYSTANDER);
    }

    /** How often this has to happen in one call before the agent is taken for the cause. */
    public int strikes() {
        return strikes;
    }

    public boolean isLikelyCause() {
        return strikes == STRIKES;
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
