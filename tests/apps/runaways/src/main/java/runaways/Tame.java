package runaways;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;

@AgentDefinition(mount = "/tame/{name}")
public interface Tame {
    record Id(String name) {}

    @Endpoint(method = "POST", path = "/count")
    int count();

    @Endpoint(method = "POST", path = "/keep")
    int keep(String text);

    @Endpoint(method = "POST", path = "/echo")
    AgentStream<String> echo(AgentStream<String> input);

    @Endpoint(method = "POST", path = "/plan/{count}")
    void plan(int count);

    @Endpoint(method = "POST", path = "/sleep")
    void sleep(String text);

    void work(String planner);
}
