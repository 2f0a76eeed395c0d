package dev.weir.server.api;

import dev.weir.engine.execution.AgentType;
import dev.weir.schema.CaseSpelling;
import dev.weir.schema.InvalidValueException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reads the {@code agentId} of the REST API, whose enum constants and cases go by their positions in the current code. */
public final class AgentNames {
    private AgentNames() {}

    /** Returns what the agent's owner is the hash of, or null if the text is no such id. It may end in a phantom id. */
    public static @Nullable String stored(AgentType type, String agentId) {
        int end = agentId.lastIndexOf(')') + 1;
        try {
            return type.agentName(agentId.substring(0, end)) + agentId.substring(end);
        } catch (InvalidValueException _) {
            return null;
        }
    }

    /** Tells whether a person who types {@code v1} may mean a case of that name. */
    public static boolean hasCaseLikeAPosition(AgentType type) {
        return CaseSpelling.orderOf(type.schema().id().row()).values().stream()
                .flatMap(List::stream)
                .anyMatch(name -> name.matches("v\\d+"));
    }
}
