package dev.weir.schema.agent;

import dev.weir.api.Endpoint;
import dev.weir.api.Unit;
import dev.weir.schema.Binding;
import dev.weir.schema.EmptyFields;
import dev.weir.schema.SchemaType;
import dev.weir.schema.UnsupportedTypeException;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.Method;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One method of an agent type: what it takes, what it returns, and which of its streams are slots. */
public final class MethodSchema {
    private static final String RESULT = "$result";

    private final Method javaMethod;
    private final Parameters parameters;
    private final @Nullable Binding result;
    private final List<Slot> slots;
    private final List<String> claimsParameters;
    private final boolean requiresClaims;
    private final boolean hasStreams;
    private final boolean hasNestedStreams;

    MethodSchema(Class<?> agent, Method method) {
        if (method.getTypeParameters().length > 0) {
            throw new DefinitionException(method, "an agent's method cannot be generic; use concrete types");
        }
        if (!method.trySetAccessible()) {
            throw new DefinitionException(method, "the method cannot be reached; open its package in module-info.java");
        }
        javaMethod = method;
        parameters = bindParameters(agent, method);
        claimsParameters = parameters.list().stream()
                .filter(parameter -> CallerTypes.isClaims(parameter.binding()))
                .map(Parameters.Parameter::name)
                .toList();
        requiresClaims = Stream.of(method.getAnnotationsByType(Endpoint.class))
                .anyMatch(endpoint -> endpoint.requires().length > 0);
        result = bindResult(agent, method);

        List<Slot> outputs = result == null ? List.of() : outputSlots(result);
        slots = Stream.concat(inputSlots(parameters).stream(), outputs.stream()).toList();
        boolean inResult = result != null && result.hasStreams();
        hasStreams = inResult
                || parameters.list().stream()
                        .anyMatch(parameter -> parameter.binding().hasStreams());
        hasNestedStreams = (inResult && outputs.isEmpty())
                || slots.stream().anyMatch(slot -> slot.element().hasStreams())
                || parameters.list().stream()
                        .anyMatch(parameter -> parameter.streamElement() == null
                                && parameter.binding().hasStreams());
    }

    private static Parameters bindParameters(Class<?> agent, Method method) {
        Map<String, Binding> bindings = new LinkedHashMap<>();
        for (java.lang.reflect.Parameter parameter : method.getParameters()) {
            if (!parameter.isNamePresent()) {
                throw new DefinitionException(
                        method, "the class file has no parameter names; compile with -parameters");
            }
            if (parameter.getName().startsWith("$")) {
                throw new DefinitionException(
                        method, "names that start with $ are reserved; rename " + parameter.getName());
            }
            bindings.put(
                    parameter.getName(),
                    bind(agent, method, parameter.getAnnotatedType(), "parameter " + parameter.getName()));
        }
        return new Parameters(bindings);
    }

    private static @Nullable Binding bindResult(Class<?> agent, Method method) {
        if (method.getReturnType() == Unit.class) {
            throw new DefinitionException(method, "the result Unit carries nothing; declare the method void");
        }
        return method.getReturnType() == void.class
                ? null
                : bind(agent, method, method.getAnnotatedReturnType(), "result");
    }

    private static Binding bind(Class<?> agent, Method method, AnnotatedType type, String what) {
        try {
            return Binding.of(type, agent);
        } catch (UnsupportedTypeException e) {
            throw new DefinitionException(method, what + ": " + e.getMessage());
        }
    }

    private static List<Slot> inputSlots(Parameters parameters) {
        List<Slot> inputs = new ArrayList<>();
        for (Parameters.Parameter parameter : parameters.list()) {
            if (parameter.streamElement() != null) {
                inputs.add(
                        new Slot(parameter.name(), Slot.Kind.INPUT, 2 * inputs.size() + 1, parameter.streamElement()));
            }
        }
        return inputs;
    }

    /** Returns no slots for a result whose streams are nested. */
    private static List<Slot> outputSlots(Binding result) {
        if (!result.hasStreams()) {
            return List.of(new Slot(RESULT, Slot.Kind.VALUE, 0, result));
        }
        Map<String, Binding> candidates =
                result.type() instanceof SchemaType.RecordType ? result.fields() : Map.of(RESULT, result);
        List<Slot> outputs = new ArrayList<>();
        for (Map.Entry<String, Binding> candidate : candidates.entrySet()) {
            Binding element = candidate.getValue().streamElement();
            if (element == null) {
                return List.of();
            }
            outputs.add(new Slot(candidate.getKey(), Slot.Kind.OUTPUT, 2 * outputs.size() + 2, element));
        }
        return outputs;
    }

    /** Returns the name that callers use. */
    public String name() {
        return javaMethod.getName();
    }

    /** Returns the interface's method, made accessible. */
    public Method javaMethod() {
        return javaMethod;
    }

    /** Returns the parameters. */
    public Parameters parameters() {
        return parameters;
    }

    /**
     * Returns what has to be equal in the arguments of a call and of its retry. The retry may come with a fresh token, or after
     * a deploy that has added an optional field.
     */
    public byte[] comparable(byte[] arguments) {
        return EmptyFields.without(
                claimsParameters.isEmpty() ? arguments : CallerTypes.without(claimsParameters, arguments));
    }

    /** Tells whether one of its endpoints requires a claim. */
    public boolean requiresClaims() {
        return requiresClaims;
    }

    /** Returns the type of the result, or null for {@code void}. */
    public @Nullable Binding result() {
        return result;
    }

    /** Tells whether there is a stream anywhere in the parameters or the result. */
    public boolean hasStreams() {
        return hasStreams;
    }

    /** Tells whether some stream is not a slot, and so has no URL. */
    public boolean hasNestedStreams() {
        return hasNestedStreams;
    }

    /** Tells whether another version of the method takes and returns the very same types. */
    public boolean isLike(MethodSchema other) {
        return parameters.graph().equals(other.parameters.graph())
                && Objects.equals(
                        result == null ? null : result.graph(), other.result == null ? null : other.result.graph());
    }

    /** Returns the inputs in order, and then the outputs or the value. */
    public List<Slot> slots() {
        return slots;
    }
}
