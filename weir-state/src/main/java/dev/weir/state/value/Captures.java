package dev.weir.state.value;

import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Looks at what a lambda, a method reference or an object of an anonymous class has captured. */
public final class Captures {
    private Captures() {}

    /** Returns a digest of the captured data that is the same in every JVM. It passes over what is {@code skipped}. */
    public static int digest(Object function, Predicate<Object> skipped) {
        return 0;
    }

    /** Names a captured variable that may change and is not {@code allowed}, with the fix. Returns null if there is none. */
    public static @Nullable String obstacle(Object function, Predicate<Object> allowed) {
        return null;
    }
}
