package support;

import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;

/** The same endpoints under each kind of mount. */
public interface Desk {
    record Id(String name) {}

    @Endpoint(method = "POST", path = "/greet")
    default String greet() {
        return "hello";
    }

    @Endpoint(method = "POST", path = "/echo")
    default AgentStream<String> echo(AgentStream<String> input) {
        return input;
    }

    @Endpoint(method = "POST", path = "/staff/greet", requires = "scope=staff")
    default String staffGreet() {
        return greet();
    }

    @Endpoint(method = "POST", path = "/staff/echo", requires = "scope=staff")
    default AgentStream<String> staffEcho(AgentStream<String> input) {
        return input;
    }
}
