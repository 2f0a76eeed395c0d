package dev.weir.server;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.engine.execution.AgentType;
import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.DefinitionException;
import io.vertx.core.json.Json;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;

/** Refuses the secrets that could not be kept out of the store. */
public final class SecretRules {
    /** A shorter one may equal a word that is no secret, as a developer's password equals the user's name. */
    private static final int UNMISTAKABLE_CHARS_MIN = 16;

    private SecretRules() {}

    /** @throws DefinitionException if one of the type's secrets is too short, or is part of a setting */
    static void require(AgentType type) {
        problemWith(type).ifPresent(problem -> {
            throw new DefinitionException(type.schema().javaType(), problem);
        });
    }

    /** Returns what follows the type's name in a message. */
    public static Optional<String> problemWith(AgentType type) {
        AgentConfig config = type.config();
        if (config == null) {
            return Optional.empty();
        }
        for (Map.Entry<String, String> secret : new TreeMap<>(config.secrets()).entrySet()) {
            int length = secret.getValue().strip().length();
            if (length > 0 && length < AgentConfig.SECRET_CHARS_MIN) {
                return Optional.of("has the secret '" + secret.getKey() + "', which is too short to recognise in"
                        + " results. Give it at least " + AgentConfig.SECRET_CHARS_MIN
                        + " characters, or declare it a String if it need not be hidden.");
            }
        }
        return secretIn(config.recorded(), config.secrets())
                .map(name -> "has a setting that holds the value of the secret '" + name + "', and settings are stored"
                        + " in clear. Leave it out of the setting, or declare that a Secret too.");
    }

    /** Returns the name of a secret that a file has, as it is or in JSON. */
    public static Optional<String> secretIn(byte[] file, Map<String, String> secrets) {
        String text = secrets.isEmpty() ? "" : new String(file, UTF_8);
        return secrets.entrySet().stream()
                .filter(secret -> isIn(text, secret.getValue().strip()))
                .map(Map.Entry::getKey)
                .findFirst();
    }

    private static boolean isIn(String text, String value) {
        String quoted = Json.encode(value);
        return value.length() >= UNMISTAKABLE_CHARS_MIN
                && (text.contains(value) || text.contains(quoted.substring(1, quoted.length() - 1)));
    }
}
