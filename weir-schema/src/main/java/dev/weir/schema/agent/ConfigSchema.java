package dev.weir.schema.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.api.ClientSettable;
import dev.weir.api.Secret;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.SchemaType;
import dev.weir.schema.UnsupportedTypeException;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/**
 * An agent type's {@code Config} record, as a flat list of values and secrets. A field that is itself a record is a
 * section, and adds a step to the paths of its own fields. It is immutable and thread-safe.
 */
public final class ConfigSchema {
    /** One value or secret. A secret's binding has the schema of a string, or of an option of one. */
    public record Entry(List<String> path, Binding binding) {
        public Entry {
            path = List.copyOf(path);
        }

        /** Returns the path joined by dots. */
        public String name() {
            return String.join(".", path);
        }

        public boolean isSecret() {
            return binding.isSecret();
        }

        public boolean isOptional() {
            return binding.isOptional();
        }
    }

    /** A section with its fields, or an entry. */
    private record Node(List<String> path, Binding binding, List<Node> fields) {
        boolean isSection() {
            return binding.type() instanceof SchemaType.RecordType;
        }
    }

    private final Class<?> javaType;
    private final Node root;
    private final List<Entry> entries;
    private final Set<List<String>> reservedForAdmin = new HashSet<>();

    ConfigSchema(Class<?> agent, Class<?> javaType) {
        this.javaType = javaType;
        this.root = node(agent, List.of(), bind(agent, javaType), List.of());
        this.entries = entriesOf(root).toList();
        if (root.binding.hasSecrets()) {
            reserveUnmarked(agent, root, javaType);
        }
    }

    private void reserveUnmarked(Class<?> agent, Node node, Class<?> type) {
        RecordComponent[] components = type.getRecordComponents();
        if (!node.isSection() || components == null) {
            entriesOf(node).filter(entry -> !entry.isSecret()).forEach(entry -> reservedForAdmin.add(entry.path()));
            return;
        }
        for (int i = 0; i < node.fields.size(); i++) {
            Node field = node.fields.get(i);
            if (!components[i].isAnnotationPresent(ClientSettable.class)) {
                reserveUnmarked(agent, field, components[i].getType());
            } else if (field.binding.isSecret()) {
                throw new DefinitionException(
                        agent,
                        "at Config." + String.join(".", field.path) + ", no client can set a Secret; remove"
                                + " @ClientSettable");
            }
        }
    }

    private static Binding bind(Class<?> agent, Class<?> javaType) {
        if (!javaType.isRecord()) {
            throw new DefinitionException(agent, "Config must be a record; write it like record Config(int limit) {}");
        }
        Binding binding;
        try {
            binding = Binding.ofConfig(javaType);
        } catch (UnsupportedTypeException e) {
            throw new DefinitionException(agent, requireNonNull(e.getMessage()));
        }
        if (binding.hasStreams()) {
            throw new DefinitionException(agent, "Config cannot hold a stream; pass the stream to a method");
        }
        if (binding.type() instanceof SchemaType.TupleType) {
            throw new DefinitionException(agent, "Config's values are set by name; remove @Tuple");
        }
        return binding;
    }

    private static Node node(Class<?> agent, List<String> path, Binding binding, List<SchemaType> enclosing) {
        String place = "at Config." + String.join(".", path) + ", ";
        if (!(binding.type() instanceof SchemaType.RecordType)) {
            if (binding.hasSecrets() && !binding.isSecret()) {
                throw new DefinitionException(
                        agent,
                        place + "a Secret cannot be inside this type; declare each as a Secret<String> or"
                                + " Optional<Secret<String>> field of Config, or of a record that is such a field");
            }
            return new Node(path, binding, List.of());
        }
        SchemaType section = binding.graph().root();
        if (enclosing.contains(section)) {
            throw new DefinitionException(agent, place + "the record holds itself; make the field Optional");
        }
        return new Node(
                path,
                binding,
                binding.fields().entrySet().stream()
                        .map(field ->
                                node(agent, with(path, field.getKey()), field.getValue(), with(enclosing, section)))
                        .toList());
    }

    private static <T> List<T> with(List<T> list, T last) {
        List<T> longer = new ArrayList<>(list);
        longer.add(last);
        return List.copyOf(longer);
    }

    private static Stream<Entry> entriesOf(Node node) {
        return node.isSection()
                ? node.fields.stream().flatMap(ConfigSchema::entriesOf)
                : Stream.of(new Entry(node.path, node.binding));
    }

    /** Returns the record. */
    public Class<?> javaType() {
        return javaType;
    }

    /** Returns the values and secrets, in the order of their declaration. */
    public List<Entry> entries() {
        return entries;
    }

    /** Whether a path is that of a value which is not {@link ClientSettable}, in a record that has secrets. */
    public boolean isReservedForAdmin(List<String> path) {
        return reservedForAdmin.contains(path);
    }

    /**
     * Makes a configuration from values in plain JSON and from secrets. Optional ones may be left out.
     *
     * @throws InvalidValueException with the path of what is missing, unknown, ill-typed or refused by a constructor
     */
    public AgentConfig of(Map<List<String>, byte[]> plainJsonByPath, Map<List<String>, String> secretsByPath) {
        return ConfigValues.of(this, ConfigValues.decode(this, plainJsonByPath), secretsByPath);
    }

    /**
     * Makes a configuration from an instance of the record. It reads the secrets, so an agent cannot call it.
     *
     * @throws InvalidValueException if it is another record, or a value does not fit its type
     */
    public AgentConfig of(Record config) {
        Map<List<String>, Object> values = new HashMap<>();
        Map<List<String>, String> secrets = new HashMap<>();
        takeApart(root, config, values, secrets);
        return ConfigValues.of(this, values, secrets);
    }

    /**
     * Makes a configuration from what another one has recorded, and from secrets by their dotted paths, of which it takes its own.
     *
     * @param latest is asked for a secret's value whenever an effect reads it
     */
    public AgentConfig ofRecorded(byte[] recorded, Map<String, String> secretsByName, UnaryOperator<String> latest) {
        return ConfigValues.ofRecorded(this, recorded, secretsByName, latest);
    }

    private static void takeApart(
            Node node, Object value, Map<List<String>, Object> values, Map<List<String>, String> secrets) {
        if (node.isSection()) {
            Object[] fields;
            try {
                fields = node.binding.fieldValues(value);
            } catch (InvalidValueException e) {
                throw e.under(node.path);
            }
            for (int i = 0; i < fields.length; i++) {
                takeApart(node.fields.get(i), fields[i], values, secrets);
            }
        } else if (node.binding.isSecret()) {
            Optional<?> secret = value instanceof Optional<?> optional ? optional : Optional.of(value);
            secret.ifPresent(present -> secrets.put(node.path, (String) ((Secret<?>) present).get()));
        } else {
            values.put(node.path, value);
        }
    }

    /** Makes the record from the Java value at each entry's path. */
    Object assemble(Function<List<String>, Object> valueAt) {
        return assemble(root, valueAt);
    }

    private static Object assemble(Node node, Function<List<String>, Object> valueAt) {
        if (!node.isSection()) {
            return valueAt.apply(node.path);
        }
        Object[] fields =
                node.fields.stream().map(field -> assemble(field, valueAt)).toArray();
        try {
            return node.binding.newRecord(fields);
        } catch (InvalidValueException e) {
            throw e.under(node.path);
        }
    }
}
