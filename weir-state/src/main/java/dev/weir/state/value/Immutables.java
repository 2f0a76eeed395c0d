package dev.weir.state.value;

import java.lang.reflect.Modifier;
import java.lang.reflect.Type;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Tells what can never change, however deep one looks. In doubt it says no. Thread-safe. */
public final class Immutables {
    private Immutables() {}

    public static boolean isImmutable(@Nullable Object value) {
        return value == null || firstMutable(value, part -> false) == null;
    }

    /** Whether that holds for every value of a declared type. */
    public static boolean isAlwaysImmutable(Type type) {
        return DeclaredTypes.isAlwaysImmutable(type);
    }

    /** Whether no value of a declared type is immutable, as with an array or a StringBuilder. In doubt it says no. */
    public static boolean isNeverImmutable(Class<?> type) {
        return (type.isArray() || !Modifier.isAbstract(type.getModifiers()))
                && Layout.of(type).kind == Layout.Kind.OTHER;
    }

    /** Returns an object that may change and is reached from a value, but not through one that is {@code allowed}. */
    static @Nullable Object firstMutable(Object value, Predicate<Object> allowed) {
        if (DeclaredTypes.hasOnlyImmutableInstances(value.getClass())) {
            return null;
        }
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(4));
        Deque<Object> ahead = new ArrayDeque<>(4);
        for (Object next = value; next != null; next = ahead.poll()) {
            if (allowed.test(next)) {
                continue;
            }
            Layout layout = Layout.of(next.getClass());
            if (layout.kind == Layout.Kind.OTHER) {
                return next;
            }
            layout.allParts(next, part -> {
                if (part != null && !DeclaredTypes.hasOnlyImmutableInstances(part.getClass()) && seen.add(part)) {
                    ahead.add(part);
                }
                return true;
            });
        }
        return null;
    }
}
