package dev.weir.engine.execution;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.schema.agent.AgentIds;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to load an agent that nobody has asked for by name.
 *
 * @param plainName as in {@code application/environment/Type("id")}
 * @param id the id values as JSON
 * @param suffix what tells a session's fork from its origin in logs and errors
 */
public record AgentRecord(
        String type, String plainName, byte[] id, @Nullable UUID phantom, String suffix, ConfigOverrides config) {
    public static final Codec<AgentRecord> CODEC = new Codec<>(
            (out, agent) -> agent.config.write(out.text(agent.type)
                    .text(agent.plainName)
                    .bytes(agent.id)
                    .optional(agent.phantom, Out::uuid)
                    .text(agent.suffix)),
            in -> new AgentRecord(
                    in.text(), in.text(), in.bytes(), in.optional(In::uuid), in.text(), ConfigOverrides.read(in)));

    public String name() {
        return AgentIds.withPhantom(plainName, phantom) + suffix;
    }

    public boolean isForkOfSession() {
        return !suffix.isEmpty();
    }

    public static Key key(Owner owner) {
        return Table.AGENTS.key(owner).toKey();
    }
}
