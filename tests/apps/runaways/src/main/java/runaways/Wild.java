package runaways;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;
import java.util.List;

@AgentDefinition(mount = "/wild/{name}")
public interface Wild {
    record Id(String name) {}

    @Endpoint(method = "POST", path = "/notes")
    List<String> notes();

    @Endpoint(method = "POST", path = "/spin")
    void spin();

    @Endpoint(method = "POST", path = "/persist")
    AgentStream<String> persist(AgentStream<String> input);

    @Endpoint(method = "POST", path = "/leak/{where}")
    void leak(String where);

    @Endpoint(method = "POST", path = "/allocate")
    int allocate();

    @Endpoint(method = "POST", path = "/recurse/{depth}")
    int recurse(int depth);

    @Endpoint(method = "POST", path = "/exit/{how}")
    String exit(String how);

    @Endpoint(method = "POST", path = "/hold/{lock}")
    AgentStream<String> hold(String lock, AgentStream<String> input);

    @Endpoint(method = "POST", path = "/enter/{lock}")
    int enter(String lock);

    @Endpoint(method = "POST", path = "/poll")
    AgentStream<String> poll();
}
