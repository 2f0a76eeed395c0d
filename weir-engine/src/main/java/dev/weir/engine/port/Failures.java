package dev.weir.engine.port;

import dev.weir.api.StreamCancelledException;
import dev.weir.api.internal.Unwind;
import dev.weir.engine.task.Fault;
import dev.weir.protocol.streams.Ending;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Decides what an exception of agent code means. */
final class Failures {
    private static final Logger LOG = LoggerFactory.getLogger(Failures.class);
    private static final int MESSAGE_CHARS_MAX = 500;

    private Failures() {}

    /** Returns the ending that the failure causes, or throws it on if a replay could not be expected to repeat it. */
    static Ending endingOf(Throwable failure, String code, Turns turns) {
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
        String message = failure.toString();
        return Ending.failed(code, message.substring(0, Math.min(message.length(), MESSAGE_CHARS_MAX)));
    }

    static void log(String agentName, String what, Throwable failure) {
        LOG.warn("{}: {} failed", agentName, what, failure);
    }
}
