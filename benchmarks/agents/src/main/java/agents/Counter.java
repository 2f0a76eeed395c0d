package agents;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/counters/{name}")
public interface Counter {
    record Id(String name) {}

    @Endpoint(method = "POST", path = "/increment")
    int increment();

    final class Impl implements Counter {
        private int count;

        @Override
        public int increment() {
            return ++count;
        }
    }
}
