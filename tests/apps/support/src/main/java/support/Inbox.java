package support;

import dev.weir.api.AgentDefinition;

@AgentDefinition(mount = "/inbox/{name}", owner = "name")
public interface Inbox extends Desk {
    final class Agent implements Inbox {}
}
