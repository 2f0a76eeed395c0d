package support;

import dev.weir.api.AgentDefinition;

@AgentDefinition(mount = "/lounge/{name}", auth = true)
public interface Lounge extends Desk {
    final class Agent implements Lounge {}
}
