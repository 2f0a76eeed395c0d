package dev.weir.server.routes;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;
import java.util.List;
import java.util.stream.Stream;

/** Who may use a route. An endpoint adds to what its mount says, and can take nothing away. */
record AccessPolicy(boolean auth, List<String> corsOrigins) {
    static AccessPolicy of(AgentDefinition mount, Endpoint endpoint) {
        return new AccessPolicy(
                mount.auth() || endpoint.auth(),
                Stream.concat(Stream.of(mount.cors()), Stream.of(endpoint.cors()))
                        .distinct()
                        .toList());
    }
}
