package dev.weir.engine.execution;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.engine.operation.Confinement;
import dev.weir.schema.agent.AgentIds;
import dev.weir.schema.agent.PositionalNames;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What it takes to load an agent that nobody has asked for by name.
 *
 * @param plainName what its owner is the hash of, as in {@code application/environment/Type("id")}
 * @param id the id values as JSON
 * @param suffix what tells a session's fork from its origin in logs and errors
 * @param confinement null unless it is an outside caller's fork, or a copy that one has made of itself
 */
public record AgentRecord(
        String type,
        String plainName,
        byte[] id,
        @Nullable UUID phantom,
        String suffix,
        ConfigOverrides config,
        @Nullable Confinement confinement) {
    public static final Codec<AgentRecord> CODEC = new Codec<>(AgentRecord::write, AgentRecord::read);

    private static final int HAS_PHANTOM = 1;
    private static final int CONFINED = 2;
    private static final int CONFIGURED_BY_CLIENT = 4;

    private static void write(Out out, AgentRecord agent) {
        out.text(agent.type)
                .text(agent.plainName)
                .bytes(agent.id)
                .oneByte((agent.phantom != null ? HAS_PHANTOM : 0)
                        | (agent.confinement != null ? CONFINED : 0)
                        | (agent.config.byClient ? CONFIGURED_BY_CLIENT : 0));
        if (agent.phantom != null) {
            out.uuid(agent.phantom);
        }
        if (agent.confinement != null) {
            Confinement.write(out, agent.confinement);
        }
        agent.config.write(out.text(agent.suffix));
    }

    private static AgentRecord read(In in) {
        String type = in.text();
        String plainName = in.text();
        byte[] id = in.bytes();
        int flags = in.oneByte();
        UUID phantom = (flags & HAS_PHANTOM) != 0 ? in.uuid() : null;
        Confinement confinement = (flags & CONFINED) != 0 ? Confinement.read(in) : null;
        return new AgentRecord(
                type,
                plainName,
                id,
                phantom,
                in.text(),
                ConfigOverrides.read(in, (flags & CONFIGURED_BY_CLIENT) != 0),
                confinement);
    }

    public AgentRecord with(@Nullable Confinement rules) {
        return new AgentRecord(type, plainName, id, phantom, suffix, config, rules);
    }

    /** Returns the name for people. Positions may have moved since, so a name that has some shows the id's JSON. */
    public String name() {
        String shown =
                hasPositionalName() ? type + "(" + String.join(",", PositionalNames.valuesOf(id)) + ")" : plainName;
        return AgentIds.withPhantom(shown, phantom) + suffix;
    }

    /** Tells whether the name is one of format 1 that spells enum constants or cases by position. */
    public boolean hasPositionalName() {
        return PositionalNames.isPositional(plainName.substring(type.length()));
    }

    public boolean isForkOfSession() {
        return !suffix.isEmpty();
    }

    public static Key key(Owner owner) {
        return Table.AGENTS.key(owner).toKey();
    }
}
