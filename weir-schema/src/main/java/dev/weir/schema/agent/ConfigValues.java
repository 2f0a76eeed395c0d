package dev.weir.schema.agent;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Secret;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainJson;
import dev.weir.schema.agent.ConfigSchema.Entry;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;

/**
 * A checked configuration. It is recorded as one JSON object, keyed and sorted by dotted path, so a recording outlives
 * a change in the order of the fields. Only bytes are kept, so no two reads share a list, map or array.
 */
final class ConfigValues implements AgentConfig {
    private final ConfigSchema schema;
    private final List<Entry> plain;
    private final Binding row;
    private final byte[] recorded;
    private final SecretValues secrets;

    private ConfigValues(ConfigSchema schema, Map<List<String>, Object> values, SecretValues secrets) {
        this.schema = schema;
        this.secrets = secrets;
        plain = plainOf(schema);
        row = rowOf(plain);
        recorded = PlainJson.encode(
                row,
                plain.stream()
                        .map(entry -> values.getOrDefault(entry.path(), Optional.empty()))
                        .toArray());
    }

    static ConfigValues of(ConfigSchema schema, Map<List<String>, Object> values, Map<List<String>, String> secrets) {
        return of(schema, values, SecretValues.fixed(secrets));
    }

    private static ConfigValues of(ConfigSchema schema, Map<List<String>, Object> values, SecretValues secrets) {
        secrets.paths().forEach(path -> find(schema, path, true));
        for (Entry entry : schema.entries()) {
            if (!entry.isOptional()
                    && !values.containsKey(entry.path())
                    && !secrets.paths().contains(entry.path())) {
                throw new InvalidValueException(
                                "the " + kind(entry.isSecret()) + " is missing; give it, or declare it Optional")
                        .under(entry.path());
            }
        }
        ConfigValues config = new ConfigValues(schema, values, secrets);
        AgentThread.run(() -> config.instantiate(config.recorded));
        return config;
    }

    static ConfigValues ofRecorded(
            ConfigSchema schema, byte[] recorded, Map<String, String> secretsByName, UnaryOperator<String> latest) {
        Map<List<String>, String> initial = new HashMap<>();
        schema.entries().stream()
                .filter(entry -> entry.isSecret() && secretsByName.containsKey(entry.name()))
                .forEach(entry -> initial.put(entry.path(), secretsByName.get(entry.name())));
        SecretValues secrets = new SecretValues(initial, path -> latest.apply(String.join(".", path)));
        List<Entry> plain = plainOf(schema);
        return of(schema, read(plain, rowOf(plain), recorded), secrets);
    }

    private static List<Entry> plainOf(ConfigSchema schema) {
        return schema.entries().stream()
                .filter(entry -> !entry.isSecret())
                .sorted(Comparator.comparing(Entry::name))
                .toList();
    }

    private static Binding rowOf(List<Entry> plain) {
        return Binding.ofFields(
                plain.stream().map(Entry::name).toList(),
                plain.stream().map(Entry::binding).toList());
    }

    static Map<List<String>, Object> decode(ConfigSchema schema, Map<List<String>, byte[]> plainJsonByPath) {
        Map<List<String>, Object> values = new HashMap<>();
        plainJsonByPath.forEach((path, json) -> {
            Binding binding = find(schema, path, false).binding();
            try {
                values.put(path, PlainJson.decode(binding, json, 0, json.length));
            } catch (InvalidValueException e) {
                throw e.under(path);
            }
        });
        return values;
    }

    private static Entry find(ConfigSchema schema, List<String> path, boolean secret) {
        Entry found = schema.entries().stream()
                .filter(entry -> entry.path().equals(path))
                .findFirst()
                .orElseThrow(() -> InvalidValueException.unknown(
                        kind(secret),
                        String.join(".", path),
                        schema.entries().stream()
                                .filter(entry -> entry.isSecret() == secret)
                                .map(Entry::name)
                                .toList()));
        if (found.isSecret() != secret) {
            throw new InvalidValueException(
                            secret
                                    ? "this is not a secret; give it as a value, or declare it Secret<String>"
                                    : "this is a secret, which cannot be given as a value; set it under secretDefaults")
                    .under(path);
        }
        return found;
    }

    private static String kind(boolean secret) {
        return secret ? "secret" : "configuration value";
    }

    @Override
    public byte[] recorded() {
        return recorded.clone();
    }

    @Override
    public Object instantiate(byte[] recorded) {
        Map<List<String>, Object> values = read(plain, row, recorded);
        for (Entry entry : schema.entries()) {
            if (entry.isSecret()) {
                Optional<Secret<String>> secret = secrets.at(entry);
                values.put(entry.path(), entry.isOptional() ? secret : secret.orElseThrow());
            }
        }
        return schema.assemble(path -> requireNonNull(values.get(path)));
    }

    private static Map<List<String>, Object> read(List<Entry> plain, Binding row, byte[] json) {
        Object[] fields = (Object[]) PlainJson.decodeSkippingUnknown(row, json);
        Map<List<String>, Object> values = new HashMap<>();
        for (int i = 0; i < fields.length; i++) {
            values.put(plain.get(i).path(), fields[i]);
        }
        return values;
    }

    @Override
    public List<String> secretValues() {
        return secrets.given();
    }

    @Override
    public Map<String, String> secrets() {
        return secrets.byName();
    }

    @Override
    public AgentConfig overriddenBy(Map<List<String>, byte[]> plainJsonByPath) {
        if (plainJsonByPath.isEmpty()) {
            return this;
        }
        Map<List<String>, Object> values = read(plain, row, recorded);
        values.putAll(decode(schema, plainJsonByPath));
        return of(schema, values, secrets);
    }
}
