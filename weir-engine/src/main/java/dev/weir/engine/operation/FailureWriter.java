package dev.weir.engine.operation;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.io.UncheckedIOException;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Serializes one exception with all the fields and causes that can be kept. Each part is first written and read back
 * alone, so that one which cannot be costs no other.
 */
final class FailureWriter {
    private static final int BYTES_MAX = 64 * 1024;
    private static final int EXCEPTIONS_MAX = 256;
    private static final int CAUSE_MESSAGE_CHARS_MAX = 1024;
    private static final String TOO_LARGE = "too large";

    private final ClassLoader loader;
    private final Redactor redactor;
    private final Collection<String> lost;
    private final List<Throwable> exceptions = new ArrayList<>();
    private final List<Part> kept = new ArrayList<>();
    private final IdentityHashMap<Object, @Nullable Object> substitutes = new IdentityHashMap<>();

    /** @param substitute what is written if the value is left out */
    private record Part(String name, Object value, @Nullable Object substitute, int size) {}

    private record Trial(byte[] bytes, @Nullable String problem) {}

    /** @param lost is given the name of each part that is left out, with the reason */
    FailureWriter(ClassLoader loader, Redactor redactor, Collection<String> lost) {
        this.loader = loader;
        this.redactor = redactor;
        this.lost = lost;
    }

    /** Returns no bytes if the exception cannot be kept even without its parts. */
    byte[] write(Throwable failure) {
        try {
            exceptions.add(failure);
            for (int i = 0; i < exceptions.size(); i++) {
                examine(exceptions.get(i), i);
            }
        } catch (Throwable e) {
            // A field's class may be missing. The trial of the whole decides.
        }
        kept.sort(Comparator.comparingInt(Part::size));
        Trial whole = attempt(failure, substitutes, value -> value);
        while (TOO_LARGE.equals(whole.problem()) && !kept.isEmpty()) {
            leaveOut(kept.removeLast(), TOO_LARGE);
            whole = attempt(failure, substitutes, value -> value);
        }
        if (whole.problem() != null) {
            lost.add("all fields and causes (" + whole.problem() + ")");
        }
        return whole.bytes();
    }

    private void examine(Throwable exception, int index) throws IllegalAccessException {
        String name = exception.getClass().getSimpleName();
        Part whole = new Part("the cause " + name, exception, summaryOf(exception), 0);
        if (index >= EXCEPTIONS_MAX) {
            leaveOut(whole, TOO_LARGE);
            return;
        }
        IdentityHashMap<Object, @Nullable Object> apart = new IdentityHashMap<>();
        for (Field field : StandIn.fieldsOf(exception.getClass())) {
            Object value = field.trySetAccessible() ? field.get(exception) : null;
            if (value == null || Objects.equals(StandIn.zeroOf(field), value)) {
                continue;
            }
            if (Modifier.isTransient(field.getModifiers())) {
                lost.add(StandIn.nameOf(field) + " (transient)");
            } else if (value instanceof Throwable other) {
                note(other);
            } else if (!field.getType().isPrimitive()) {
                // The same string may be the message, which must not go missing.
                Object substitute = value instanceof String text && isMessage(text) ? shortened(text, index) : null;
                apart.put(value, null);
                judge(
                        new Part(StandIn.nameOf(field), value, substitute, 0),
                        attempt(value, Map.of(), this::withoutCauses));
            }
        }
        // What remains is the message, and the fields of the JDK's classes, which only serialization can read.
        Trial rest = attempt(exception, apart, value -> {
            if (value instanceof String text && text.length() > CAUSE_MESSAGE_CHARS_MAX) {
                kept.add(new Part("the end of a text in " + name, text, shortened(text, index), text.length()));
                return "";
            }
            return isSame(value, exception) ? value : withoutCauses(value);
        });
        if (index > 0) {
            judge(whole, rest);
        }
    }

    private boolean isMessage(String text) {
        return exceptions.stream().anyMatch(exception -> text.equals(RecordedFailure.messageOf(exception)));
    }

    private String shortened(String text, int index) {
        return RecordedFailure.shorten(
                redactor.redact(text), index == 0 ? RecordedFailure.MESSAGE_CHARS_MAX : CAUSE_MESSAGE_CHARS_MAX);
    }

    private Throwable summaryOf(Throwable cause) {
        return new RuntimeException(shortened(cause.getClass().getName() + ": " + RecordedFailure.messageOf(cause), 1));
    }

    /** Another exception is examined in its own turn. Meanwhile a bare one of its class takes its place. */
    private @Nullable Object withoutCauses(Object value) {
        if (!(value instanceof Throwable other)) {
            return value;
        }
        note(other);
        try {
            return RecordedFailure.withMessageOnly(other.getClass(), null);
        } catch (ReflectiveOperationException e) {
            return null;
        }
    }

    private void note(Throwable exception) {
        if (exceptions.stream().noneMatch(known -> isSame(known, exception))) {
            exceptions.add(exception);
        }
    }

    @SuppressWarnings("ReferenceEquality") // An application's exception may define equals as it likes.
    private static boolean isSame(Object one, Object other) {
        return one == other;
    }

    private void judge(Part part, Trial trial) {
        if (trial.problem() == null) {
            kept.add(new Part(part.name(), part.value(), part.substitute(), trial.bytes().length));
        } else {
            leaveOut(part, trial.problem());
        }
    }

    private void leaveOut(Part part, String reason) {
        substitutes.put(part.value(), part.substitute());
        lost.add(part.name() + " (" + reason + ")");
        kept.stream()
                .filter(other -> isSame(other.value(), part.value()) && part.substitute() == null)
                .forEach(other -> lost.add(other.name() + " (" + reason + ")"));
    }

    private Trial attempt(Object root, Map<Object, @Nullable Object> replaced, Filter filter) {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream() {
            @Override
            public synchronized void write(byte[] more, int offset, int length) {
                super.write(more, offset, Math.min(length, BYTES_MAX + 1));
                if (size() > BYTES_MAX) {
                    throw new UncheckedIOException(new IOException(TOO_LARGE));
                }
            }
        };
        try {
            new Serializer(
                            bytes,
                            value -> storable(replaced.containsKey(value) ? replaced.get(value) : filter.apply(value)))
                    .write(root, replaced);
            if (redactor.findsSecretIn(bytes.toByteArray())) {
                return new Trial(new byte[0], "holds a secret");
            }
            FailureReader.read(bytes.toByteArray(), loader, new ArrayList<>());
            return new Trial(bytes.toByteArray(), null);
        } catch (Throwable e) {
            return new Trial(new byte[0], bytes.size() > BYTES_MAX ? TOO_LARGE : "not plain data");
        }
    }

    private @Nullable Object storable(@Nullable Object value) throws IOException {
        try {
            return switch (value) {
                case null -> null;
                case StackTraceElement[] _ -> new StackTraceElement[0];
                case String text -> redactor.redact(text);
                case Serializable _ -> value;
                default -> StandIn.of(value);
            };
        } catch (IllegalAccessException e) {
            throw new IOException(e);
        }
    }

    private interface Filter {
        @Nullable
        Object apply(Object value) throws IOException;
    }

    private static final class Serializer extends ObjectOutputStream {
        private final ByteArrayOutputStream bytes;
        private final Filter filter;
        private boolean omitting;

        Serializer(ByteArrayOutputStream bytes, Filter filter) throws IOException {
            super(bytes);
            this.bytes = bytes;
            this.filter = filter;
            enableReplaceObject(true);
        }

        /**
         * The filter cannot recognize an object that replaces itself, as {@code List.of} does. But a stream remembers
         * each replacement, so what is to be null is written as null first, and those bytes are dropped.
         */
        void write(Object root, Map<Object, @Nullable Object> replaced) throws IOException {
            omitting = true;
            for (var entry : replaced.entrySet()) {
                if (entry.getValue() == null && !(entry.getKey() instanceof Class)) {
                    writeObject(entry.getKey());
                }
            }
            omitting = false;
            flush();
            bytes.reset();
            bytes.write(ByteBuffer.allocate(4)
                    .putShort(STREAM_MAGIC)
                    .putShort(STREAM_VERSION)
                    .array());
            writeObject(root);
            flush();
        }

        @Override
        protected @Nullable Object replaceObject(Object value) throws IOException {
            return omitting ? null : filter.apply(value);
        }
    }
}
