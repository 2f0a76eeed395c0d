package rooms;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Endpoint;
import dev.weir.api.Header;
import dev.weir.api.Principal;
import java.util.Optional;

@AgentDefinition(mount = "/rooms/{name}", auth = true, cors = "https://app.example.com")
public interface Room {
    record Id(String name) {}

    @Endpoint(method = "PUT", path = "/chat")
    AgentStream<String> chat(Principal caller, AgentStream<String> input);

    @Endpoint(method = "POST", path = "/greet", cors = "http://localhost:3000")
    String greet(Principal caller, String text, @Header("X-Tone") Optional<String> tone);
}
