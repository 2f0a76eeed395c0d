package dev.weir.cli.manifest;

import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.ConfigSchema;
import dev.weir.schema.agent.ConfigSchema.Entry;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Matches {@code agents.*.config} and {@code secretDefaults} with the agents' {@code Config} records.
 *
 * @param agents the entries of {@code agents}
 * @param secrets the entries of {@code secretDefaults}, by environment
 */
record ConfigReader(Location document, String environment, Map<String, Value> agents, Map<String, Value> secrets) {
    private static final Pattern STEP = Pattern.compile("\\.([^.\\[]+)|\\[(\\d+)]");

    Map<String, AgentConfig> read(List<AgentSchema> types, Variables variables) {
        List<Entry> all = types.stream()
                .flatMap(type -> type.config().stream())
                .flatMap(config -> config.entries().stream())
                .toList();
        // The keys of every environment are checked, but only the chosen one's variables are read.
        secrets.values().forEach(tree -> checkKeys(tree, List.of(), all, true));
        Map<String, AgentConfig> configs = new HashMap<>();
        for (AgentSchema type : types) {
            Value agent = agents.get(type.name());
            Value tree = agent == null ? null : agent.entries().get("config");
            ConfigSchema schema = type.config().orElse(null);
            if (schema != null) {
                if (tree != null) {
                    checkKeys(tree, List.of(), schema.entries(), false);
                }
                configs.put(type.name(), read(type.name(), schema, variables));
            } else if (tree != null && !tree.entries().isEmpty()) {
                throw tree.error("is set, but " + type.javaType().getName()
                        + " has no Config. Declare 'record Config(...) {}' inside that interface, or remove this.");
            }
        }
        return configs;
    }

    /** Refuses a key that leads to no value or, in a tree of secrets, to no secret. */
    private void checkKeys(Value section, List<String> path, List<Entry> candidates, boolean secret) {
        List<Entry> entries = candidates.stream()
                .filter(entry -> entry.path().size() > path.size())
                .toList();
        section.entries().forEach((key, value) -> {
            List<String> at = concat(path, List.of(key));
            List<Entry> below = entries.stream()
                    .filter(entry -> entry.path().get(path.size()).equals(key))
                    .toList();
            if (below.isEmpty()) {
                throw value.unknownKey(
                        key,
                        entries.stream()
                                .filter(entry -> entry.isSecret() == secret)
                                .map(entry -> entry.path().get(path.size()))
                                .distinct()
                                .toList());
            }
            if (below.stream().anyMatch(entry -> entry.path().equals(at) && entry.isSecret() == secret)) {
                return;
            }
            if (below.stream().anyMatch(entry -> entry.path().size() > at.size())) {
                checkKeys(value, at, below, secret);
            } else {
                throw value.error(
                        secret
                                ? "is not a secret. Move it to the agent's 'config', or declare it Secret<String>."
                                : "is a secret. Move it to 'secretDefaults." + environment + "." + String.join(".", at)
                                        + "'.");
            }
        });
    }

    private AgentConfig read(String type, ConfigSchema schema, Variables variables) {
        Map<List<String>, byte[]> values = new HashMap<>();
        Map<List<String>, String> texts = new HashMap<>();
        for (Entry entry : schema.entries()) {
            Found found = entry.isSecret()
                    ? find(secrets.get(environment), entry.path())
                    : find(agents.get(type), concat(List.of("config"), entry.path()));
            if (found.value == null) {
                if (!entry.isOptional()) {
                    throw found.nearest.error(missing(type, entry));
                }
            } else if (!entry.isSecret()) {
                values.put(
                        entry.path(),
                        TypedYaml.toPlainJson(found.value, entry.binding().graph(), variables));
            } else if (!entry.isOptional() || !variables.isAbsent(found.value)) {
                texts.put(entry.path(), variables.text(found.value, "text, in quotes"));
            }
        }
        try {
            return schema.of(values, texts);
        } catch (InvalidValueException e) {
            List<String> steps = STEP.matcher(e.path())
                    .results()
                    .map(ConfigReader::nameOrIndex)
                    .toList();
            throw find(agents.get(type), concat(List.of("config"), steps))
                    .nearest
                    .error("'agents." + type + ".config" + e.path().substring(1) + "' is wrong: "
                            + e.detailForOperator());
        }
    }

    private static String nameOrIndex(MatchResult step) {
        return step.group(1) != null ? step.group(1) : step.group(2);
    }

    private String missing(String type, Entry entry) {
        List<String> keys = concat(
                entry.isSecret() ? List.of("secretDefaults", environment) : List.of("agents", type, "config"),
                entry.path());
        return type + " needs the " + (entry.isSecret() ? "secret" : "value") + " '" + entry.name() + "'. Add '"
                + String.join(": {", keys) + ": ..." + "}".repeat(keys.size() - 1)
                + "', or declare the field Optional.";
    }

    /** The value at a path if there is one, and the place of the last key on the way that exists. */
    private record Found(@Nullable Value value, Location nearest) {}

    private Found find(@Nullable Value root, List<String> path) {
        Location nearest = document;
        Value value = root;
        for (String step : path) {
            if (value == null) {
                break;
            }
            nearest = value.location();
            value = value.child(step);
        }
        return new Found(value, value == null ? nearest : value.location());
    }

    private static List<String> concat(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).toList();
    }
}
