package rooms;

import dev.weir.api.AgentStream;
import dev.weir.api.Principal;
import java.util.Optional;

public final class RoomAgent implements Room {
    @Override
    public AgentStream<String> chat(Principal caller, AgentStream<String> input) {
        return input.map(text -> caller.subject() + ": " + text);
    }

    @Override
    public String greet(Principal caller, String text, Optional<String> tone) {
        return caller.issuer() + " " + caller.subject() + " " + text.length();
    }
}
