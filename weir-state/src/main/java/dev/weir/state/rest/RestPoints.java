package dev.weir.state.rest;

import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Reads an agent's bytecode to tell where its tasks can be rebuilt. Thread-safe. */
public final class RestPoints {
    private static final ClassValue<Map<Method, Optional<Set<String>>>> STARTS = new ClassValue<>() {
        @Override
        protected Map<Method, Optional<Set<String>>> computeValue(Class<?> implementation) {
            return new ConcurrentHashMap<>();
        }
    };

    private RestPoints() {}

    /**
     * Says what keeps a loop over an input from being a rest point, with the fix, or returns null if it is one.
     *
     * @param frames from the caller of {@code iterator}, {@code forEach}, {@code fold} or {@code transferTo} out to the
     *     producer's own code
     */
    public static @Nullable String obstacleInLoop(List<StackWalker.StackFrame> frames, Class<?> implementation) {
        List<Site> calls = new ArrayList<>();
        for (StackWalker.StackFrame frame : frames) {
            Site call = Site.of(frame);
            if (call == null) {
                return "the code of " + frame.getClassName() + "." + frame.getMethodName() + " cannot be read, or was"
                        + " changed as it was loaded. Move the loop into a class whose loader has its class file";
            }
            calls.add(call);
        }
        // With no frames the producer is a reference to the loop itself, such as input::transferTo.
        return calls.isEmpty() ? null : LoopCheck.obstacle(calls);
    }

    /** Names the fields that can change, and that a method or its producers use before their first read. Empty if it may be any. */
    public static Optional<Set<String>> fieldsUsedAtStart(Class<?> implementation, Method method) {
        return STARTS.get(implementation)
                .computeIfAbsent(
                        method, _ -> Optional.ofNullable(StartCheck.fieldsUsedBy(Scope.of(implementation, method))));
    }

    /** Names what will keep the streams of these methods from resting, with the place and the fix. */
    public static List<String> findings(Class<?> implementation, Collection<Method> methods) {
        Set<String> findings = new LinkedHashSet<>();
        for (Method method : methods) {
            Scope scope = Scope.of(implementation, method);
            if (scope != null
                    && Scope.holdsStream(method.getReturnType())
                    && Arrays.stream(method.getParameterTypes()).anyMatch(Scope::holdsStream)) {
                findings.addAll(Findings.in(scope));
            }
        }
        return List.copyOf(findings);
    }
}
