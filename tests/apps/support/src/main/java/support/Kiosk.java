package support;

import dev.weir.api.AgentDefinition;

@AgentDefinition(mount = "/kiosk/{name}")
public interface Kiosk extends Desk {
    final class Agent implements Kiosk {}
}
