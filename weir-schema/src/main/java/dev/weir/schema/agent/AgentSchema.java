package dev.weir.schema.agent;

import dev.weir.api.AgentDefinition;
import dev.weir.schema.Binding;
import dev.weir.schema.CaseSpelling;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.UnsupportedTypeException;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent type as its callers see it: its name, its id and its methods. It is immutable and thread-safe. */
public final class AgentSchema {
    private static final Pattern NAME = Pattern.compile("[\\p{L}_][\\p{L}\\p{M}\\p{N}_-]*");

    private final String name;
    private final Class<?> javaType;
    private final @Nullable Class<?> idType;
    private final @Nullable Binding idRecord;
    private final Parameters id;
    private final AccessRule access;
    private final CaseSpelling byName;
    private final @Nullable ConfigSchema config;
    private final List<MethodSchema> methods;
    private final Map<String, MethodSchema> methodsByName;

    private AgentSchema(Class<?> type) {
        name = nameOf(type);
        javaType = type;
        idType = findNested(type, "Id").orElse(null);
        idRecord = idType == null ? null : bindId(type, idType);
        id = new Parameters(idRecord == null ? Map.of() : idRecord.fields());
        access = AccessRule.of(type, id);
        byName = new CaseSpelling(id.row(), Map.of());
        config = findNested(type, "Config")
                .map(nested -> new ConfigSchema(type, nested))
                .orElse(null);
        methods = agentMethods(type).stream()
                .map(method -> new MethodSchema(type, method))
                .toList();
        methodsByName = methods.stream().collect(Collectors.toMap(MethodSchema::name, method -> method));
    }

    /**
     * Reads an interface that is annotated with {@link AgentDefinition}.
     *
     * @throws DefinitionException if it is not a valid agent type
     */
    public static AgentSchema of(Class<?> annotatedInterface) {
        return new AgentSchema(annotatedInterface);
    }

    private static String nameOf(Class<?> type) {
        if (!type.isInterface() || type.isAnnotation()) {
            throw new DefinitionException(
                    type, "an agent type must be an interface; put @AgentDefinition on one that this class implements");
        }
        AgentDefinition definition = type.getAnnotation(AgentDefinition.class);
        if (definition == null) {
            throw new DefinitionException(type, "this is not an agent type; annotate it with @AgentDefinition");
        }
        if (type.getTypeParameters().length > 0) {
            throw new DefinitionException(
                    type,
                    "an agent type cannot be generic; extend it with concrete type arguments and annotate that interface");
        }
        String name = definition.name().isEmpty() ? type.getSimpleName() : definition.name();
        if (!NAME.matcher(name).matches()) {
            throw new DefinitionException(
                    type, "\"" + name + "\" cannot name an agent type; use a letter and then letters, digits, _ or -");
        }
        return name;
    }

    /** Finds what a name such as {@code Id} means inside the interface, where Java lets it be inherited. */
    private static Optional<Class<?>> findNested(Class<?> type, String name) {
        return Stream.concat(
                        Stream.of(type.getDeclaredClasses())
                                .filter(nested -> nested.getSimpleName().equals(name)),
                        Stream.of(type.getInterfaces()).flatMap(parent -> findNested(parent, name).stream()))
                .findFirst();
    }

    private static Binding bindId(Class<?> type, Class<?> idType) {
        if (!idType.isRecord()) {
            throw new DefinitionException(type, "Id must be a record; write it like record Id(String name) {}");
        }
        Binding binding;
        try {
            binding = Binding.of(idType);
        } catch (UnsupportedTypeException e) {
            throw new DefinitionException(type, Objects.requireNonNull(e.getMessage()));
        }
        if (binding.hasStreams()) {
            throw new DefinitionException(type, "Id cannot hold a stream; pass the stream to a method");
        }
        return binding;
    }

    private static Collection<Method> agentMethods(Class<?> type) {
        Method[] candidates = type.getMethods();
        // Reflection has no order, and the choice between two inherited declarations must not vary.
        Arrays.sort(candidates, Comparator.comparing(Method::toString));
        Map<String, Method> byName = new TreeMap<>();
        for (Method method : candidates) {
            if (!Modifier.isStatic(method.getModifiers()) && !method.isSynthetic() && !isFromObject(method)) {
                byName.merge(method.getName(), method, AgentSchema::moreSpecific);
            }
        }
        return byName.values();
    }

    private static boolean isFromObject(Method method) {
        return Stream.of(Object.class.getMethods())
                .anyMatch(own -> own.getName().equals(method.getName())
                        && Arrays.equals(own.getParameterTypes(), method.getParameterTypes()));
    }

    private static Method moreSpecific(Method first, Method second) {
        if (!Arrays.equals(first.getParameterTypes(), second.getParameterTypes())) {
            throw new DefinitionException(
                    second, "callers name a method without its types, so it cannot be overloaded; rename one");
        }
        return second.getReturnType().isAssignableFrom(first.getReturnType()) ? first : second;
    }

    /** Returns the name that callers use. */
    public String name() {
        return name;
    }

    /** Returns the interface. */
    public Class<?> javaType() {
        return javaType;
    }

    /** Returns the nested record {@code Id}, if there is one. */
    public Optional<Class<?>> idType() {
        return Optional.ofNullable(idType);
    }

    /** Returns the components of {@code Id}; there are none without it. */
    public Parameters id() {
        return id;
    }

    /** Returns what every outside caller's token has to say. An endpoint may ask for more. */
    public AccessRule access() {
        return access;
    }

    /** Returns the nested record {@code Config}, if there is one. */
    public Optional<ConfigSchema> config() {
        return Optional.ofNullable(config);
    }

    /** Returns the methods, sorted by name. */
    public List<MethodSchema> methods() {
        return methods;
    }

    /** Returns the method of exactly this name. */
    public Optional<MethodSchema> method(String name) {
        return Optional.ofNullable(methodsByName.get(name));
    }

    /**
     * Returns the {@code Id} record of the values, or null if the type has none.
     *
     * @throws InvalidValueException if its constructor throws
     */
    public @Nullable Object newId(Object[] values) {
        id.checkCount(values);
        return idRecord == null ? null : idRecord.newRecord(values);
    }

    /**
     * Returns the text that identifies an agent, such as {@code Pipe("demo")}. It is the same exactly for equal values,
     * whatever the order of enum constants and cases.
     *
     * @throws InvalidValueException if a value does not fit its type
     */
    public String displayId(Object[] idValues) {
        return displayIdOf(positionalId(idValues));
    }

    /**
     * The same, of what {@link #positionalId} gave.
     *
     * @throws InvalidValueException if the text is no such id
     */
    public String displayIdOf(String positionalId) {
        if (!positionalId.startsWith(name + "(")) {
            throw new InvalidValueException("expected an id such as " + name + "(...)");
        }
        return byName.hasCases() ? name + byName.of(positionalId.substring(name.length())) : positionalId;
    }

    /** Returns the id as the REST API spells it, with enum constants and cases by position, as in {@code Wallet(v1)}. */
    public String positionalId(Object[] idValues) {
        return name + id.positionalText(idValues);
    }

    /** Tells whether the two spellings of an id can differ. */
    public boolean hasCasesInId() {
        return byName.hasCases();
    }
}
