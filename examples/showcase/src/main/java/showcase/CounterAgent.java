package showcase;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;

/** The smallest agent: one number for each name. */
@AgentDefinition(mount = "/counters/{name}")
public interface CounterAgent {
    record Id(String name) {}

    /** Returns 1, then 2, and so on. */
    @Endpoint(method = "POST", path = "/increment")
    int increment();
}
