package neighbours;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/counters/{name}")
public interface Counter {
    record Id(String name) {}

    @Endpoint(method = "POST", path = "/increment")
    int increment();

    @Endpoint(method = "POST", path = "/count")
    int count();

    final class Impl implements Counter {
        private int count;

        @Override
        public int increment() {
            return ++count;
        }

        @Override
        public int count() {
            return count;
        }
    }
}
