package dev.weir.server.routes;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;
import dev.weir.schema.agent.AccessRule;
import dev.weir.schema.agent.AgentSchema;
import dev.weir.schema.agent.DefinitionException;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;

/** Who may use a route. An endpoint adds to what its mount says, and can take nothing away. */
record AccessPolicy(boolean auth, AccessRule rule, List<String> corsOrigins) {
    static AccessPolicy of(AgentSchema agent, Endpoint endpoint, Function<String, DefinitionException> wrong) {
        AgentDefinition mount = agent.javaType().getAnnotation(AgentDefinition.class);
        AccessRule rule = agent.access().and(endpoint.requires(), wrong);
        return new AccessPolicy(
                mount.auth() || endpoint.auth() || !rule.isOpen(),
                rule,
                Stream.concat(Stream.of(mount.cors()), Stream.of(endpoint.cors()))
                        .distinct()
                        .toList());
    }
}
