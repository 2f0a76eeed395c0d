package chat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.DurableStreamPolicy;
import dev.weir.api.Endpoint;
import dev.weir.api.Restrict;
import dev.weir.api.Secret;
import java.net.URI;
import java.util.Optional;

/** A chat is one session of {@link #talk}. The agent is ephemeral so that each session has an instance of its own. */
@AgentDefinition(mount = "/chat", ephemeral = true)
public interface Chat {
    record Config(
            Optional<@Restrict.Urls(schemes = {"http", "https"}) URI> baseUrl,
            Optional<String> model,
            Optional<Secret<String>> apiKey) {}

    /**
     * @param events the whole chat, for any number of readers
     * @param stopped the stops that came in time
     */
    record Replies(AgentStream<ChatEvent> events, AgentStream<Integer> stopped) {}

    /**
     * Answers the questions in order.
     *
     * @param stops numbers of questions, from 0, whose answers are to end. This is an input and not a method, because
     *     only the session's own URLs reach a fork
     */
    @Endpoint(method = "POST", path = "/")
    @DurableStreamPolicy(maxBodyBytes = 64 * 1024, allowEffectsInForks = true)
    Replies talk(AgentStream<String> questions, AgentStream<Integer> stops);
}
