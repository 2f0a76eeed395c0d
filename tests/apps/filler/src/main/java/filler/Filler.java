package filler;

import dev.weir.api.AgentDefinition;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/filler")
public interface Filler {
    /** Has a thread that belongs to no agent fill the heap, and give it back after so many OutOfMemoryErrors. */
    @Endpoint(method = "POST", path = "/fill/{errors}")
    boolean fill(int errors);

    @Endpoint(method = "POST", path = "/count")
    int count();
}
