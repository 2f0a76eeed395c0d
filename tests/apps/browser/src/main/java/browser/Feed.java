package browser;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/feeds/{name}")
public interface Feed {
    record Id(String name) {}

    /** Puts a running number before each item. Any origin may use it, as the test's page has no fixed port. */
    @Endpoint(method = "POST", path = "/numbered", cors = "*")
    @Endpoint(method = "POST", path = "/no-cors")
    AgentStream<String> numbered(AgentStream<String> input);
}
