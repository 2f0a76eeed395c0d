package neighbours;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/pipes/{name}")
public interface Pipe {
    record Id(String name) {}

    @Endpoint(method = "POST", path = "/echo")
    AgentStream<String> echo(AgentStream<String> input);

    final class Impl implements Pipe {
        @Override
        public AgentStream<String> echo(AgentStream<String> input) {
            return input;
        }
    }
}
