package dev.weir.tests.client;

import dev.weir.api.AgentDefinition;
import dev.weir.api.AgentStream;
import dev.weir.api.Binary;
import dev.weir.api.ByteStream;

/** A client's copy of part of the showcase's interface. */
@AgentDefinition
public interface MediaAgent {
    record Id(String name) {}

    String uploadVideo(AgentStream<Binary> video);

    ByteStream transform(ByteStream input);

    AgentStream<Binary> makePreview(AgentStream<Binary> video);
}
