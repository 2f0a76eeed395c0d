package dev.weir.engine.operation;

import java.io.NotSerializableException;
import java.io.Serializable;
import java.lang.reflect.Constructor;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.AbstractMap;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Takes the place of plain data that is not {@link Serializable} in a serialized exception. Its simple name and its
 * components are part of the storage format.
 */
record StandIn(Class<?> type, Map<String, @Nullable Object> parts) implements Serializable {
    private static final String VALUE = "value";

    static Object of(Object value) throws NotSerializableException, IllegalAccessException {
        Class<?> type = value.getClass();
        boolean ofJdk = type.getName().startsWith("java.util.");
        Map<String, @Nullable Object> parts = new LinkedHashMap<>();
        switch (value) {
            case Optional<?> optional -> optional.ifPresent(part -> parts.put(VALUE, part));
            case OptionalInt optional -> optional.ifPresent(part -> parts.put(VALUE, part));
            case OptionalLong optional -> optional.ifPresent(part -> parts.put(VALUE, part));
            case OptionalDouble optional -> optional.ifPresent(part -> parts.put(VALUE, part));
            // Views, such as a map's keys or a part of a list.
            case Set<?> view
            when ofJdk -> {
                return new LinkedHashSet<>(view);
            }
            case Collection<?> view
            when ofJdk -> {
                return new ArrayList<>(view);
            }
            case Map.Entry<?, ?> entry
            when ofJdk -> {
                return new AbstractMap.SimpleImmutableEntry<>(entry);
            }
            default -> {
                // Weir's own objects, such as a Secret or an effect's context, mean nothing in another run.
                if (type.isHidden() || type.getName().startsWith("dev.weir.api.") || value instanceof Attempt) {
                    throw new NotSerializableException(type.getName());
                }
                for (Field field : fieldsOf(type)) {
                    if (!field.trySetAccessible() || parts.containsKey(field.getName())) {
                        throw new NotSerializableException(type.getName());
                    }
                    parts.put(field.getName(), field.get(value));
                }
            }
        }
        return new StandIn(type, parts);
    }

    /** Returns the instance fields of a class and its superclasses. */
    static List<Field> fieldsOf(Class<?> type) {
        return Stream.<Class<?>>iterate(type, next -> next != null && next != Throwable.class, Class::getSuperclass)
                .flatMap(next -> Stream.of(next.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .toList();
    }

    /** Runs only a superclass's constructor, as serialization libraries do, since a type's own may take anything. */
    static Object instantiate(Class<?> type, Constructor<?> inherited, @Nullable Object... arguments)
            throws ReflectiveOperationException {
        Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
        Constructor<?> constructor =
                (Constructor<?>) factory.getMethod("newConstructorForSerialization", Class.class, Constructor.class)
                        .invoke(factory.getMethod("getReflectionFactory").invoke(null), type, inherited);
        return constructor.newInstance(arguments);
    }

    /** Adds the names of the fields that have no fitting part to {@code lost}. They stay zero or null. */
    Object restore(Collection<String> lost) throws ReflectiveOperationException {
        Object value = parts.get(VALUE);
        if (type == Optional.class) {
            return Optional.ofNullable(value);
        } else if (type == OptionalInt.class) {
            return value == null ? OptionalInt.empty() : OptionalInt.of((Integer) value);
        } else if (type == OptionalLong.class) {
            return value == null ? OptionalLong.empty() : OptionalLong.of((Long) value);
        } else if (type == OptionalDouble.class) {
            return value == null ? OptionalDouble.empty() : OptionalDouble.of((Double) value);
        } else if (type.isRecord()) {
            RecordComponent[] components = type.getRecordComponents();
            Constructor<?> canonical = type.getDeclaredConstructor(
                    Stream.of(components).map(RecordComponent::getType).toArray(Class<?>[]::new));
            canonical.setAccessible(true);
            List<@Nullable Object> arguments = new ArrayList<>();
            for (RecordComponent component : components) {
                arguments.add(partFor(type.getDeclaredField(component.getName()), lost));
            }
            return canonical.newInstance(arguments.toArray());
        }
        Object object = instantiate(type, Object.class.getConstructor());
        for (Field field : fieldsOf(type)) {
            field.setAccessible(true);
            field.set(object, partFor(field, lost));
        }
        return object;
    }

    private @Nullable Object partFor(Field field, Collection<String> lost) {
        Object part = parts.get(field.getName());
        Object zero = zeroOf(field);
        boolean fits = zero == null
                ? part == null || field.getType().isInstance(part)
                : zero.getClass().isInstance(part);
        if (fits && parts.containsKey(field.getName())) {
            return part;
        }
        lost.add(nameOf(field) + " (its class has changed)");
        return zero;
    }

    static @Nullable Object zeroOf(Field field) {
        return java.lang.reflect.Array.get(java.lang.reflect.Array.newInstance(field.getType(), 1), 0);
    }

    static String nameOf(Field field) {
        return field.getDeclaringClass().getSimpleName() + "." + field.getName();
    }
}
