package dev.weir.checker;

import java.lang.reflect.Type;
import java.util.List;
import java.util.function.Supplier;

/** Reflection loads every class in a class's signatures, though code runs without those of an optional library. */
final class Members {
    private Members() {}

    /** Returns {@code Object} if a generic type names a missing class. */
    static Type typeOf(Supplier<Type> generic) {
        try {
            return generic.get();
        } catch (TypeNotPresentException | NoClassDefFoundError e) {
            return Object.class;
        }
    }

    /** Returns no members if one of them names a missing class. */
    static <T> List<T> of(Supplier<T[]> members) {
        try {
            return List.of(members.get());
        } catch (NoClassDefFoundError e) {
            return List.of();
        }
    }
}
