package dev.weir.engine.execution;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Refusal;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.ConfigSchema;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The values that one agent has in place of its type's configuration, as plain JSON by path. Immutable. */
public final class ConfigOverrides {
    public static final ConfigOverrides NONE = new ConfigOverrides(Map.of(), false);

    /** They are part of the agent's record, which is held in memory. */
    private static final int BYTES_MAX = 64 * 1024;

    private final Map<List<String>, byte[]> values;

    /** Whether a client token has set them. Format 1 did not record that, so its values count as the admin's. */
    final boolean byClient;

    private ConfigOverrides(Map<List<String>, byte[]> values, boolean byClient) {
        this.byClient = byClient;
        this.values = Collections.unmodifiableMap(new LinkedHashMap<>(values));
    }

    /**
     * Checks values by making the type's {@code Config} record from them, and waits for that.
     *
     * @throws InvalidValueException if a path is unknown or a secret's, or a value does not fit
     * @throws Refusal if the type has no configuration, or they are too large
     */
    public static ConfigOverrides checked(AgentType type, Map<List<String>, byte[]> values, boolean byClient) {
        AgentConfig config = type.config();
        if (config == null) {
            throw new Refusal(Refusal.Reason.INVALID, type.schema().name() + " has no Config record. Send no config.");
        }
        if (values.values().stream().mapToLong(json -> json.length).sum() > BYTES_MAX) {
            throw new Refusal(
                    Refusal.Reason.TOO_LARGE,
                    "An agent's own config may have " + BYTES_MAX + " bytes. Pass large values to a method.");
        }
        var _ = config.overriddenBy(values);
        return new ConfigOverrides(values, byClient);
    }

    /** Returns the name of a value that a client has set and this code reserves, as when it has got its first secret since. */
    Optional<String> reservedIn(AgentType type) {
        return type.schema()
                .config()
                .filter(_ -> byClient)
                .flatMap(schema -> values.keySet().stream()
                        .filter(schema::isReservedForAdmin)
                        .findFirst())
                .map(path -> String.join(".", path));
    }

    /** Returns the agent's configuration. The value of a field that the code no longer has is passed over. */
    @Nullable
    AgentConfig applyTo(AgentType type) {
        AgentConfig config = type.config();
        if (config == null || values.isEmpty()) {
            return config;
        }
        Map<List<String>, byte[]> current = new HashMap<>();
        for (ConfigSchema.Entry entry : type.schema().config().orElseThrow().entries()) {
            byte[] json = values.get(entry.path());
            if (json != null && !entry.isSecret()) {
                current.put(entry.path(), json);
            }
        }
        return config.overriddenBy(current);
    }

    /** Writes the last field of a record, which is left out if there are no values. */
    void write(Out out) {
        values.forEach((path, json) -> out.list(path, Out::text).bytes(json));
    }

    static ConfigOverrides read(In in, boolean byClient) {
        Map<List<String>, byte[]> values = new LinkedHashMap<>();
        while (in.hasMore()) {
            values.put(in.list(In::text), in.bytes());
        }
        return values.isEmpty() ? NONE : new ConfigOverrides(values, byClient);
    }
}
