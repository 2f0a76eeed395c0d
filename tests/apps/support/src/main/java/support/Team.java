package support;

import dev.weir.api.AgentDefinition;

@AgentDefinition(mount = "/team/{name}", owner = "name=orgs", requires = "realm_access.roles=admin or support")
public interface Team extends Desk {
    final class Agent implements Team {}
}
