package dev.weir.state.rest;

import java.lang.reflect.Method;
import java.util.Collection;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads an agent's bytecode to tell where its tasks can be rebuilt. Thread-safe. */
public final class RestPoints {
    private RestPoints() {}

    /**
     * Says what keeps a loop over an input from being a rest point, with the fix, or returns null if it is one.
     *
     * @param frames from the caller of {@code iterator}, {@code forEach}, {@code fold} or {@code transferTo} out to the
     *     producer's own code
     */
    public static @Nullable String obstacleInLoop(List<StackWalker.StackFrame> frames, Class<?> implementation) {
        return null;
    }

    /** Whether it is certain that a method, and its producers before their first read, use no field that can change. */
    public static boolean startsWithoutFields(Class<?> implementation, Method method) {
        return false;
    }

    /** Names what will keep the streams of these methods from resting, with the place and the fix. */
    public static List<String> findings(Class<?> implementation, Collection<Method> methods) {
        return List.of();
    }
}
