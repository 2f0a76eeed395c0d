package rooms;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/squares/{name}")
public interface Square {
    record Id(String name) {}

    @Endpoint(method = "PUT", path = "/echo", cors = "*")
    AgentStream<String> echo(AgentStream<String> input);

    @Endpoint(method = "POST", path = "/ring")
    int ring();
}
