package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.api.AgentDefinition;
import dev.weir.engine.task.Fault;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.DefinitionException;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;
import dev.weir.state.rest.RestPoints;
import java.lang.reflect.Constructor;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Modifier;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An agent type with its implementation. */
public final class AgentType {
    private final String qualifiedName;
    private final AgentSchema schema;

    private final Factory factory;
    private final AgentCode code;
    private final @Nullable AgentConfig config;
    private final boolean ephemeral;
    private final Revision revision;

    /** Set when the type is given to a store, before any of its agents is called there. */
    private volatile @Nullable StoredNames names;

    /** Makes an agent's object, as one of its tasks. */
    @FunctionalInterface
    public interface Factory {
        /** @param id the {@code Id} record, or null if the type has none */
        Object create(@Nullable Object id) throws ReflectiveOperationException;
    }

    /** A numbered version of an application. Its types refer to it, so it stays loaded for as long as one is in use. */
    @FunctionalInterface
    public interface Revision {
        /** Returns 0 for code that is not kept once it is replaced. */
        long number();
    }

    /** @throws DefinitionException if the implementation cannot be instantiated */
    public AgentType(String application, String environment, AgentSchema schema, Class<?> implementation) {
        this(
                application,
                environment,
                schema,
                new AgentCode(implementation, false),
                constructorOf(implementation, schema));
    }

    /** The factory's objects are of the class {@code implementation}. */
    public AgentType(
            String application, String environment, AgentSchema schema, Class<?> implementation, Factory factory) {
        this(application, environment, schema, new AgentCode(implementation, true), factory);
    }

    private AgentType(String application, String environment, AgentSchema schema, AgentCode code, Factory factory) {
        this.qualifiedName = prefix(application, environment) + schema.name();
        this.schema = schema;

        this.factory = factory;
        this.code = code;
        this.config = null;
        this.ephemeral = requireNonNull(schema.javaType().getAnnotation(AgentDefinition.class))
                .ephemeral();
        this.revision = () -> 0;
    }

    private AgentType(AgentType type, @Nullable AgentConfig config, Revision revision) {
        this.qualifiedName = type.qualifiedName;
        this.schema = type.schema;

        this.factory = type.factory;
        this.code = type.code;
        this.config = config;
        this.ephemeral = type.ephemeral;
        this.revision = revision;
        this.names = type.names;
    }

    /** Returns the interfaces with {@code @AgentDefinition} that a class implements, of which it must have one. */
    public static List<Class<?>> definitionsOf(Class<?> implementation) {
        List<Class<?>> definitions = supertypesOf(implementation)
                .filter(type -> type.isAnnotationPresent(AgentDefinition.class))
                .distinct()
                .toList();
        if (definitions.isEmpty() || Modifier.isAbstract(implementation.getModifiers())) {
            throw new IllegalArgumentException(implementation.getName() + " is not an agent's implementation. List the"
                    + " class that implements the interface with @AgentDefinition.");
        }
        return definitions;
    }

    private static Stream<Class<?>> supertypesOf(Class<?> type) {
        return Stream.<Class<?>>concat(Stream.ofNullable(type.getSuperclass()), Stream.of(type.getInterfaces()))
                .flatMap(direct -> Stream.concat(Stream.of(direct), supertypesOf(direct)));
    }

    public AgentType withRevision(Revision owner) {
        return new AgentType(this, config, owner);
    }

    public long revision() {
        return revision.number();
    }

    public AgentCode code() {
        return code;
    }

    /** Names the fields and variables that will keep its agents from having checkpoints, each with the fix. */
    public List<String> findings() {
        return Stream.concat(
                        code.fields().findings().stream()
                                .map(finding -> schema.name() + " can have no checkpoint: " + finding + "."),
                        RestPoints.findings(
                                        code.implementation(),
                                        schema.methods().stream()
                                                .map(MethodSchema::javaMethod)
                                                .toList())
                                .stream()
                                .map(finding -> schema.name() + " can have no checkpoint while its stream is open: "
                                        + finding + "."))
                .toList();
    }

    /** Tells whether this has every method of another version, with the very same types. */
    public boolean hasMethodsOf(AgentType other) {
        return other.schema.methods().stream()
                .allMatch(method ->
                        schema.method(method.name()).filter(method::isLike).isPresent());
    }

    /** Returns this type with the values of its {@code Config} record. */
    public AgentType withConfig(AgentConfig values) {
        return new AgentType(this, values, revision);
    }

    public @Nullable AgentConfig config() {
        return config;
    }

    private static String prefix(String application, String environment) {
        return application + "/" + environment + "/";
    }

    private static Factory constructorOf(Class<?> implementation, AgentSchema schema) {
        if (implementation.isMemberClass() && !Modifier.isStatic(implementation.getModifiers())) {
            throw new DefinitionException(implementation, "is an inner class. Make it static or top-level.");
        }
        List<Class<?>> id = schema.idType().<List<Class<?>>>map(List::of).orElse(List.of());
        Constructor<?> found = Arrays.stream(implementation.getDeclaredConstructors())
                .filter(c -> c.getParameterCount() == 0
                        || List.of(c.getParameterTypes()).equals(id))
                .max(Comparator.comparingInt(Constructor::getParameterCount))
                .orElseThrow(() -> new DefinitionException(
                        implementation,
                        "has no constructor that Weir can call. Add one that takes nothing"
                                + (id.isEmpty()
                                        ? "."
                                        : ", or only " + schema.javaType().getSimpleName() + ".Id.")));
        found.setAccessible(true);
        return given -> found.getParameterCount() == 0 ? found.newInstance() : found.newInstance(given);
    }

    /** Returns {@code application/environment/Type}. */
    public String qualifiedName() {
        return qualifiedName;
    }

    public AgentSchema schema() {
        return schema;
    }

    /** Returns the qualified name of another type of the same application and environment. */
    public String qualify(String typeName) {
        return qualifiedName.substring(0, qualifiedName.length() - schema.name().length()) + typeName;
    }

    public boolean isEphemeral() {
        return ephemeral;
    }

    /** Returns {@code application/environment/Type("id")}, from which everything about an agent is found. */
    public String agentName(Object[] idValues) {
        return agentName(schema.positionalId(idValues));
    }

    /** The same, of an id as the REST API spells it. Throws an {@code InvalidValueException} if it is none. */
    public String agentName(String positionalId) {
        String displayId = schema.displayIdOf(positionalId);
        StoredNames stored = names;
        return stored == null ? qualify(displayId) : stored.of(this, positionalId, displayId);
    }

    public void useNames(StoredNames stored) {
        names = stored;
    }

    public ClassLoader classLoader() {
        return code.implementation().getClassLoader();
    }

    Object instantiate(Object[] idValues) throws InvocationTargetException {
        try {
            return factory.create(schema.newId(idValues));
        } catch (InvocationTargetException e) {
            throw e;
        } catch (ReflectiveOperationException e) {
            throw new Fault("its class cannot be instantiated", e);
        }
    }

    /** Returns the names, numbers and kinds of a method's streams. Calls that differ in these do not fit each other. */
    public static List<String> slotsOf(MethodSchema method) {
        return method.slots().stream()
                .filter(slot -> slot.kind() != Slot.Kind.VALUE)
                .map(slot ->
                        slot.name() + "/" + slot.index() + "/" + slot.element().isByte())
                .toList();
    }
}
