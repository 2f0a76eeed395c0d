package dev.weir.schema;

import dev.weir.api.Tuple;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Constructor;
import java.lang.reflect.Method;
import java.lang.reflect.RecordComponent;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A Java record, reached through its canonical constructor and its accessors. */
final class RecordShape extends ProductShape {
    private final JavaType type;
    private final MethodHandle constructor;
    private final MethodHandle[] accessors;

    RecordShape(JavaType type) throws ReflectiveOperationException {
        super(
                type.raw().isAnnotationPresent(Tuple.class) ? Kind.TUPLE : Kind.RECORD,
                type.raw(),
                Stream.of(type.raw().getRecordComponents())
                        .map(RecordComponent::getName)
                        .toList());
        this.type = type;
        RecordComponent[] components = type.raw().getRecordComponents();
        Constructor<?> canonical = type.raw()
                .getDeclaredConstructor(
                        Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
        canonical.setAccessible(true);
        constructor = MethodHandles.lookup()
                .unreflectConstructor(canonical)
                .asFixedArity()
                .asSpreader(Object[].class, components.length)
                .asType(MethodType.methodType(Object.class, Object[].class));
        accessors = new MethodHandle[components.length];
        for (int i = 0; i < components.length; i++) {
            Method accessor = components[i].getAccessor();
            accessor.setAccessible(true);
            accessors[i] = MethodHandles.lookup().unreflect(accessor).asType(MethodType.genericMethodType(1));
        }
    }

    @Override
    Object create(@Nullable Object[] values) {
        try {
            return (Object) constructor.invokeExact(values);
        } catch (Throwable e) {
            throw refusal(type + " refused the value", e);
        }
    }

    @Override
    @Nullable
    Object get(Object value, int field) {
        try {
            return (Object) accessors[field].invokeExact(value);
        } catch (Throwable e) {
            throw refusal(type + "." + names.get(field) + "() threw", e);
        }
    }

    /** An error other than a failed assertion is about the JVM or the task, not about the value, and goes on. */
    private static InvalidValueException refusal(String thrower, Throwable thrown) {
        if (thrown instanceof Error error && !(thrown instanceof AssertionError)) {
            throw error;
        }
        return InvalidValueException.thrownBy(thrower, thrown);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return graph.define(type, () -> super.describe(graph));
    }
}
