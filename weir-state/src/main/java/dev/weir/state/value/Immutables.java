package dev.weir.state.value;

import org.jspecify.annotations.Nullable;

/** Tells what can never change, however deep one looks. In doubt it says no. */
public final class Immutables {
    private Immutables() {}

    public static boolean isImmutable(@Nullable Object value) {
        return value == null || isAlwaysImmutable(value.getClass());
    }

    /** Whether that holds for every value of a declared type. */
    public static boolean isAlwaysImmutable(java.lang.reflect.Type type) {
        return type == String.class || (type instanceof Class<?> plain && (plain.isPrimitive() || plain.isEnum()));
    }
}
