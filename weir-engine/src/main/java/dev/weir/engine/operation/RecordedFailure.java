package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Fault;
import dev.weir.protocol.streams.Ending;
import java.io.IOException;
import java.util.Base64;
import java.util.Collection;
import java.util.HashSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An effect's exception as it is stored, without stack traces or secrets.
 *
 * @param serialized the exception with the fields and causes that could be kept, or empty. Type and message are enough
 *     to do without it.
 */
record RecordedFailure(String type, @Nullable String message, byte[] serialized) {
    static final int MESSAGE_CHARS_MAX = 16 * 1024;

    private static final Logger LOG = LoggerFactory.getLogger(RecordedFailure.class);

    /** What the log has named already. It is kept with the exception's class, so that it goes with its revision. */
    private static final ClassValue<Set<String>> REPORTED = new ClassValue<>() {
        @Override
        protected Set<String> computeValue(Class<?> type) {
            return ConcurrentHashMap.newKeySet();
        }
    };

    /** Runs the application's code, and returns whatever that throws: an effect with no outcome would hang. */
    static RecordedFailure of(Throwable failure, ClassLoader loader, Redactor redactor) {
        String text = messageOf(failure);
        String message = text == null ? null : shorten(redactor.redact(text), MESSAGE_CHARS_MAX);
        Set<String> lost = new TreeSet<>();
        RecordedFailure whole = new RecordedFailure(
                failure.getClass().getName(), message, new FailureWriter(loader, redactor, lost).write(failure));
        // A type that the application's loader cannot give back is recorded as the nearest that it can.
        for (Class<?> type = failure.getClass(); !whole.canBeRebuilt(loader); ) {
            type = requireNonNull(type.getSuperclass());
            whole = new RecordedFailure(type.getName(), message, new byte[0]);
            lost.add("its own class and all fields and causes (it cannot be made again)");
        }
        warnOnce(failure.getClass(), lost);
        return whole;
    }

    static RecordedFailure ofOwn(Class<? extends RuntimeException> type, String message) {
        return new RecordedFailure(type.getName(), message, new byte[0]);
    }

    /** Only an agent reads the stream of an effect, so its ending can hold anything. */
    Ending toEnding() {
        Out out = new Out();
        write(out, this);
        return Ending.failed(Ending.PRODUCER_ERROR, Base64.getEncoder().encodeToString(out.toArray()));
    }

    static RecordedFailure of(Ending ending) {
        return read(new In(Base64.getDecoder().decode(ending.message())));
    }

    static void write(Out out, RecordedFailure failure) {
        out.text(failure.type).optional(failure.message, Out::text).bytes(failure.serialized);
    }

    static RecordedFailure read(In in) {
        return new RecordedFailure(in.text(), in.optional(In::text), in.bytes());
    }

    static @Nullable String messageOf(Throwable failure) {
        try {
            return failure.getMessage();
        } catch (Throwable e) {
            return null;
        }
    }

    static String shorten(String text, int charsMax) {
        return text.substring(0, Math.min(text.length(), charsMax));
    }

    private static void warnOnce(Class<?> type, Set<String> lost) {
        lost.removeIf(part -> !REPORTED.get(type).add(part));
        if (!lost.isEmpty()) {
            LOG.warn(
                    "An effect's {} reaches agents without: {}. If an agent needs that, catch the exception in the"
                            + " action, and return or throw only what is needed.",
                    type.getName(),
                    String.join(", ", lost));
        }
    }

    private boolean canBeRebuilt(ClassLoader loader) {
        try {
            // An exception that is rebuilt without its fields may not even have a text.
            return rebuild(loader, new HashSet<>()).toString() != null;
        } catch (Throwable e) {
            return false;
        }
    }

    /** Runs as a task, and pauses the agent if the type is gone. */
    Throwable rebuild(ClassLoader loader, Turns turns) {
        try {
            Throwable failure = rebuild(loader).fillInStackTrace();
            turns.halt().replayed(failure);
            return failure;
        } catch (ReflectiveOperationException e) {
            throw turns.fail(new Fault(
                    "its journal holds an exception of type " + type
                            + ", which the code no longer has. Put the class back",
                    e));
        }
    }

    Throwable rebuild(ClassLoader loader) throws ReflectiveOperationException {
        Set<String> lost = new TreeSet<>();
        Throwable failure = rebuild(loader, lost);
        warnOnce(failure.getClass(), lost);
        return failure;
    }

    private Throwable rebuild(ClassLoader loader, Collection<String> lost) throws ReflectiveOperationException {
        if (serialized.length > 0) {
            try {
                return (Throwable) requireNonNull(FailureReader.read(serialized, loader, lost));
            } catch (IOException | ClassNotFoundException | LinkageError | RuntimeException e) {
                lost.add("all fields and causes (a class among them is gone, or no longer fits)");
            }
        }
        return withMessageOnly(Class.forName(type, false, loader), message);
    }

    static Throwable withMessageOnly(Class<?> exception, @Nullable String message) throws ReflectiveOperationException {
        return (Throwable) StandIn.instantiate(exception, Throwable.class.getConstructor(String.class), message);
    }
}
