package dev.weir.engine.agent;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;

/**
 * What it takes to load an agent that nobody has asked for by name.
 *
 * @param id the id values as JSON
 */
public record AgentRecord(String type, String name, byte[] id) {
    static final Codec<AgentRecord> CODEC = new Codec<>(
            (out, agent) -> out.text(agent.type).text(agent.name).bytes(agent.id),
            in -> new AgentRecord(in.text(), in.text(), in.bytes()));

    static Key key(Owner owner) {
        return Table.AGENTS.key(owner).toKey();
    }
}
