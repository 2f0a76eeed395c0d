package dev.weir.state.fields;

import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/** An instance field, under the name that it is stored by. */
record Member(String name, Field field, boolean isReadable) {
    boolean isFinal() {
        return Modifier.isFinal(field.getModifiers());
    }

    boolean isTransient() {
        return Modifier.isTransient(field.getModifiers());
    }

    List<String> earlierNames() {
        return Names.earlier(field);
    }

    @Nullable
    Object get(Object owner) {
        try {
            // A record of a named module may be exported without being open.
            return isReadable
                    ? field.get(owner)
                    : field.getDeclaringClass().getMethod(name).invoke(owner);
        } catch (ReflectiveOperationException e) {
            throw closed(e);
        }
    }

    void set(Object owner, @Nullable Object value) {
        try {
            field.set(owner, value);
        } catch (IllegalAccessException e) {
            throw closed(e);
        }
    }

    /** Returns the value of a new field that no constructor gives one. */
    @Nullable
    Object blank() {
        Class<?> type = field.getType();
        if (type.isPrimitive()) {
            return Array.get(Array.newInstance(type, 1), 0);
        }
        return switch (type.getName()) {
            case "java.util.Optional" -> Optional.empty();
            case "java.util.OptionalInt" -> OptionalInt.empty();
            case "java.util.OptionalLong" -> OptionalLong.empty();
            case "java.util.OptionalDouble" -> OptionalDouble.empty();
            case "scala.Option" -> Constants.read(Names.load("scala.None$", type.getClassLoader()), "MODULE$");
            default -> null;
        };
    }

    private StateException closed(ReflectiveOperationException cause) {
        return new StateException(
                "the field " + name + " of " + field.getDeclaringClass().getName()
                        + " is closed to Weir. Open its package in module-info.java",
                cause);
    }
}
