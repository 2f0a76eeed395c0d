package dev.weir.engine.session;

import dev.weir.engine.agent.AgentId;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.schema.agent.MethodSchema;

/** Names a session: each method of an agent has its own session ids. */
public record SessionName(AgentId agent, MethodSchema method, String id) {
    Owner owner() {
        return agent.owner();
    }

    Key key() {
        return Table.SESSIONS.key(owner()).text(method.name()).text(id).toKey();
    }
}
