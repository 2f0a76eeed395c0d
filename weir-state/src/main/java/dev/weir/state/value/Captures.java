package dev.weir.state.value;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.ArrayDeque;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at what a lambda, a method reference or an object of an anonymous class has captured. Thread-safe. */
public final class Captures {
    private Captures() {}

    /**
     * Returns a digest of the captured data that is the same in every JVM. It passes over what is {@code skipped}. The
     * result is 0 only if the data changed while it was read, so that the digest is unknown.
     */
    public static int digest(Object function, Predicate<Object> skipped) {
        try {
            int digest = Long.hashCode(new Digest(skipped).ofFunction(function));
            return digest == 0 ? 1 : digest;
        } catch (RuntimeException changed) {
            // A collection that another thread changes may fail in any way.
            return 0;
        }
    }

    /** Names a captured variable that may change and is not {@code allowed}, with the fix. Returns null if there is none. */
    public static @Nullable String obstacle(Object function, Predicate<Object> allowed) {
        if (Immutables.firstMutable(function, allowed) == null) {
            return null;
        }
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        Deque<Object> functions = new ArrayDeque<>(List.of(function));
        Class<?> closed = function.getClass();
        for (Object next = functions.poll(); next != null; next = functions.poll()) {
            Class<?> type = next.getClass();
            List<Field> fields = Layout.of(type).fields;
            for (int index = 0; index < fields.size(); index++) {
                Field field = fields.get(index);
                if (!Modifier.isFinal(field.getModifiers())) {
                    return "the field " + field.getName() + " of the function " + type.getName()
                            + " may change. Keep it in a field of the agent";
                }
                Object value = Layout.read(field, next);
                if (value == null || Immutables.firstMutable(value, allowed) == null) {
                    continue;
                }
                if (!isFunction(value.getClass())) {
                    return CapturedVariable.of(type, index).obstacle();
                }
                if (seen.add(value)) {
                    functions.add(value);
                }
            }
            closed = Layout.of(type).kind == Layout.Kind.OTHER ? type : closed;
        }
        return opaque("a function of " + closed.getName().replaceFirst("\\$\\$Lambda.*", ""));
    }

    /** Says that a function's captures are out of reach, as with those that {@code Predicate.not} makes. */
    public static String opaque(String function) {
        return function + " hides what it holds. Write it as a lambda of your own";
    }

    static boolean isFunction(Class<?> type) {
        return type.isHidden() || type.isAnonymousClass();
    }
}
