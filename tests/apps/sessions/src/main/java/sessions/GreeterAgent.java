package sessions;

import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import java.util.Collections;

final class GreeterAgent implements Greeter {
    @SuppressWarnings("UnusedVariable") // It is there to be stored.
    private int greeted;

    @Override
    public AgentStream<String> greet() {
        greeted++;
        Config config = Durable.config(Config.class);
        return AgentStream.from(
                Collections.nCopies(config.times(), config.words().greeting()));
    }
}
