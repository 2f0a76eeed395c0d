package dev.weir.engine.port;

import dev.weir.api.RefusedException;
import dev.weir.api.StreamCancelledException;
import dev.weir.api.StreamFailedException;
import dev.weir.api.internal.Unwind;
import dev.weir.engine.task.Fault;
import dev.weir.protocol.streams.Ending;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what an exception of agent code means. */
final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);
    private static final int MESSAGE_CHARS_MAX = 500;
    private static final int REFUSAL_CHARS_MAX = 4096;

    private Failures() {}

    /** Returns the ending that the failure causes, or throws it on if a replay could not be expected to repeat it. */
    static Ending endingOf(Throwable failure, String code, Turns turns, long call) {
        if (turns.stopIfOutOfMemory(failure)) {
            throw new Unwind();
        }
        switch (failure) {
            case Unwind.OfCall _ -> {
                return Ending.CANCELLED;
            }
            case Unwind unwind -> throw unwind;
            case Fault fault -> throw fault;
            case StackOverflowError _ -> {}
            case VirtualMachineError error -> throw error;
            case LinkageError error -> throw error;
            case StreamCancelledException _ -> {
                return Ending.CANCELLED;
            }
            default -> {}
        }
        // What a streaming effect throws reaches its reader wrapped.
        if ((failure instanceof StreamFailedException && failure.getCause() != null ? failure.getCause() : failure)
                instanceof RefusedException refusal) {
            return Ending.refused(
                    refusal.status(), refusal.code(), shorten(String.valueOf(refusal.getMessage()), REFUSAL_CHARS_MAX));
        }
        return Ending.threw(code, shorten(failure.toString(), MESSAGE_CHARS_MAX), reference(turns, call));
    }

    private static String shorten(String text, int charsMax) {
        return text.substring(0, Math.min(text.length(), charsMax));
    }

    /** The CLI and the console take this in place of an agent's name. */
    private static String reference(Turns turns, long call) {
        return turns.owner() + "-" + call;
    }

    static void log(Turns turns, long call, String what, Throwable failure) {
        LOG.warn("{}: {} failed, under the reference {}", turns.agentName(), what, reference(turns, call), failure);
    }
}
