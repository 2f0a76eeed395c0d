package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Constructor;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Reads what classes of the JDK show only in their serial form, which is specified, and makes objects without running
 * their constructors. The JDK offers {@code ReflectionFactory} for both, with no flag and no warning.
 */
@SuppressWarnings("deprecation") // PutField.write has to be implemented.
final class Serial extends ObjectOutputStream {
    /** By name, since javac warns of the class and the warning cannot be suppressed. */
    private static final Class<?> FACTORY =
            Names.load("sun.reflect.ReflectionFactory", ClassLoader.getPlatformClassLoader());

    private static final ClassValue<MethodHandle> FIELD_WRITERS = handles("defaultWriteObjectForSerialization");
    private static final ClassValue<MethodHandle> WRITERS = handles("writeObjectForSerialization");

    final Map<String, @Nullable Object> fields = new HashMap<>();
    final List<Number> numbers = new ArrayList<>();

    private Serial() throws IOException {}

    /** Returns the serializable fields that one class declares. */
    static Map<String, @Nullable Object> fields(Class<?> declaring, Object value) {
        return run(FIELD_WRITERS.get(declaring), value).fields;
    }

    /** Returns the fields and numbers that a class's {@code writeObject} writes. */
    static Serial written(Class<?> declaring, Object value) {
        return run(WRITERS.get(declaring), value);
    }

    /** Returns what a serializable lambda has captured, or null if it is not one. */
    static @Nullable List<@Nullable Object> captured(Object lambda) {
        if (!(lambda instanceof Serializable)
                || !(call("writeReplaceForSerialization", lambda.getClass()) instanceof MethodHandle replace)) {
            return null;
        }
        try {
            SerializedLambda form = (SerializedLambda) replace.invoke(lambda);
            return Arrays.asList(IntStream.range(0, form.getCapturedArgCount())
                    .mapToObj(form::getCapturedArg)
                    .toArray());
        } catch (Throwable e) {
            throw failure(e);
        }
    }

    /** Returns a constructor that leaves all fields zero. */
    static Constructor<?> blankConstructor(Class<?> type) throws ReflectiveOperationException {
        return (Constructor<?>) FACTORY.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                .invoke(factory(), type, Object.class.getConstructor());
    }

    private static Object factory() throws ReflectiveOperationException {
        return FACTORY.getMethod("getReflectionFactory").invoke(null);
    }

    private static @Nullable Object call(String method, Class<?> type) {
        try {
            return FACTORY.getMethod(method, Class.class).invoke(factory(), type);
        } catch (ReflectiveOperationException e) {
            throw failure(e);
        }
    }

    private static ClassValue<MethodHandle> handles(String method) {
        return new ClassValue<>() {
            @Override
            protected MethodHandle computeValue(Class<?> type) {
                return ((MethodHandle) requireNonNull(call(method, type)))
                        .asType(MethodType.methodType(void.class, Object.class, Serial.class));
            }
        };
    }

    private static Serial run(MethodHandle writer, Object value) {
        try {
            Serial out = new Serial();
            writer.invokeExact(value, out);
            return out;
        } catch (Throwable e) {
            throw failure(e);
        }
    }

    private static IllegalStateException failure(Throwable cause) {
        if (cause instanceof Error error) {
            throw error;
        }
        return new IllegalStateException("Cannot read the serial form of a class of the JDK", cause);
    }

    @Override
    protected void writeObjectOverride(Object value) {}

    @Override
    public void defaultWriteObject() {}

    @Override
    public void writeFields() {}

    @Override
    public void writeInt(int value) {
        numbers.add(value);
    }

    @Override
    public void writeFloat(float value) {
        numbers.add(value);
    }

    @Override
    public PutField putFields() {
        return new PutField() {
            @Override
            public void put(String name, boolean value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, byte value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, char value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, short value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, int value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, long value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, float value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, double value) {
                fields.put(name, value);
            }

            @Override
            public void put(String name, @Nullable Object value) {
                fields.put(name, value);
            }

            @Override
            @SuppressWarnings("removal")
            public void write(ObjectOutput out) {}
        };
    }
}
