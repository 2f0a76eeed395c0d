package agents;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Agents;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/callers/{name}")
public interface Caller {
    record Id(String name) {}

    /** Calls the counter of the same name so many times, one after another, and returns its last answer. */
    @Endpoint(method = "POST", path = "/increment/{times}")
    int increment(int times);

    final class Impl implements Caller {
        private final Id id;

        public Impl(Id id) {
            this.id = id;
        }

        @Override
        public int increment(int times) {
            Counter counter =
                    Agents.get(Counter.class, new Counter.Id(id.name())).call();
            int count = 0;
            for (int i = 0; i < times; i++) {
                count = counter.increment();
            }
            return count;
        }
    }
}
