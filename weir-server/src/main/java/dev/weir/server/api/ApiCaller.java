package dev.weir.server.api;

import dev.weir.engine.execution.AgentType;
import dev.weir.protocol.session.ConfigEntry;
import dev.weir.protocol.session.ErrorCode;
import dev.weir.protocol.session.SessionException;
import dev.weir.schema.agent.ConfigSchema;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whoever has shown a valid token on the API port.
 *
 * @param principal the name under which it owns sessions and idempotency keys. It is stored, so its form must never
 *     change. Its prefix sets it apart from the hexadecimal names of users with JWTs.
 * @param agentTypes the simple names of the types that it may invoke; none stands for all
 */
public record ApiCaller(String principal, boolean admin, Set<String> agentTypes) {
    public static final ApiCaller ADMIN = new ApiCaller("api:admin", true, Set.of());
    static final ApiCaller DEVELOPMENT = new ApiCaller("api:development", false, Set.of());

    public ApiCaller {
        agentTypes = Set.copyOf(agentTypes);
    }

    static ApiCaller client(String name, Set<String> agentTypes) {
        return new ApiCaller("api:client:" + name, false, agentTypes);
    }

    /** Takes a type's simple name, such as {@code Pipe}. */
    public boolean mayInvoke(String agentType) {
        return agentTypes.isEmpty() || agentTypes.contains(agentType);
    }

    /**
     * Whether this is the same caller as before, and has not lost a type, or with null any type. A line that names a type gives more
     * than one that names none, since it passes the rules for owners and claims.
     */
    public boolean continues(ApiCaller before, @Nullable String agentType) {
        if (!principal.equals(before.principal)) {
            return false;
        }
        if (agentTypes.equals(before.agentTypes)) {
            return true;
        }
        return agentType != null
                ? agentTypes.contains(agentType)
                : !before.agentTypes.isEmpty() && agentTypes.containsAll(before.agentTypes);
    }

    /** Refuses values that only the admin may give an agent, since they may decide where its secrets are sent. */
    void requireMaySet(AgentType type, List<ConfigEntry> config) {
        ConfigSchema schema = type.schema().config().orElse(null);
        if (admin || schema == null) {
            return;
        }
        for (ConfigEntry entry : config) {
            if (schema.isReservedForAdmin(entry.path())) {
                throw new SessionException(
                        ErrorCode.UNAUTHORIZED,
                        type.schema().name() + " has secrets, so only the admin token may set '"
                                + String.join(".", entry.path()) + "'. Leave it out, or mark that field of its Config"
                                + " @ClientSettable if it cannot decide where a secret goes.");
            }
        }
    }
}
