package dev.weir.engine.operation;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Fault;
import dev.weir.protocol.streams.Ending;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.lang.reflect.Constructor;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/**
 * An effect's exception as it is stored, without stack traces or secrets.
 *
 * @param serialized the exception with its fields and causes, or empty if that is impossible or large. Type and message
 *     are enough to do without it, as they must once its class has changed.
 */
record RecordedFailure(String type, @Nullable String message, byte[] serialized) {
    private static final int MESSAGE_CHARS_MAX = 16 * 1024;
    private static final int SERIALIZED_BYTES_MAX = 64 * 1024;

    /** Runs the application's code, and returns whatever that throws: an effect with no outcome would hang. */
    static RecordedFailure of(Throwable failure, ClassLoader loader, Redactor redactor) {
        String message = messageOf(failure, redactor);
        RecordedFailure whole =
                new RecordedFailure(failure.getClass().getName(), message, serialize(failure, redactor));
        // A type that the application's loader cannot give back is recorded as the nearest that it can.
        for (Class<?> type = failure.getClass(); !whole.canBeRebuilt(loader); ) {
            type = requireNonNull(type.getSuperclass());
            whole = new RecordedFailure(type.getName(), message, new byte[0]);
        }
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

    private static @Nullable String messageOf(Throwable failure, Redactor redactor) {
        try {
            String message = failure.getMessage();
            message = message == null ? null : redactor.redact(message);
            return message == null ? null : message.substring(0, Math.min(message.length(), MESSAGE_CHARS_MAX));
        } catch (Throwable e) {
            return null;
        }
    }

    private static byte[] serialize(Throwable failure, Redactor redactor) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes) {
            {
                enableReplaceObject(true);
            }

            @Override
            protected Object replaceObject(Object value) {
                return switch (value) {
                    case StackTraceElement[] _ -> new StackTraceElement[0];
                    case String text -> redactor.redact(text);
                    default -> value;
                };
            }
        }) {
            out.writeObject(failure);
        } catch (Throwable e) {
            return new byte[0];
        }
        return bytes.size() > SERIALIZED_BYTES_MAX || redactor.findsSecretIn(bytes.toByteArray())
                ? new byte[0]
                : bytes.toByteArray();
    }

    private boolean canBeRebuilt(ClassLoader loader) {
        try {
            // An exception that is rebuilt without its fields may not even have a text.
            return rebuild(loader).toString() != null;
        } catch (Throwable e) {
            return false;
        }
    }

    /** Runs as a task, and pauses the agent if the type is gone. */
    Throwable rebuild(ClassLoader loader, Turns turns) {
        try {
            return rebuild(loader).fillInStackTrace();
        } catch (ReflectiveOperationException e) {
            throw turns.fail(new Fault(
                    "its journal holds an exception of type " + type
                            + ", which the code no longer has. Put the class back",
                    e));
        }
    }

    private Throwable rebuild(ClassLoader loader) throws ReflectiveOperationException {
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(serialized)) {
            @Override
            protected Class<?> resolveClass(ObjectStreamClass stored) throws ClassNotFoundException {
                return Class.forName(stored.getName(), false, loader);
            }
        }) {
            return (Throwable) in.readObject();
        } catch (IOException | ClassNotFoundException | LinkageError e) {
            return withMessageOnly(Class.forName(type, false, loader));
        }
    }

    /** Runs only the constructor of {@link Throwable}, as serialization libraries do, since a type's own may take anything. */
    private Throwable withMessageOnly(Class<?> exception) throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> constructor =
                (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(
                                factory.getMethod("getReflectionFactory").invoke(null),
                                exception,
                                Throwable.class.getConstructor(String.class));
        return (Throwable) constructor.newInstance(message);
    }
}
