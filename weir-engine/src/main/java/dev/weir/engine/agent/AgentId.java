package dev.weir.engine.agent;

import dev.weir.engine.core.Digests;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.ConfigOverrides;
import dev.weir.schema.agent.AgentIds;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Names one agent, and says how it is configured if it has to be created. */
public final class AgentId {
    private static final int NAME_CHARS_MAX = 1024;

    private final AgentType type;
    private final Object[] values;
    private final @Nullable UUID phantom;
    private final String plainName;
    private final Owner owner;
    private final ConfigOverrides config;

    /** Whether this is the instance of an ephemeral agent that was picked for an invocation. */
    private final boolean picked;

    public AgentId(AgentType type, Object[] values) {
        this(type, values, null);
    }

    public AgentId(AgentType type, Object[] values, @Nullable UUID phantom) {
        this(type, values, type.agentName(values), phantom, null, false, ConfigOverrides.NONE);
        if (plainName.length() > NAME_CHARS_MAX) {
            throw new Refusal(
                    Refusal.Reason.INVALID,
                    "An agent's name may have " + NAME_CHARS_MAX + " characters. Shorten its id.");
        }
    }

    private AgentId(
            AgentType type,
            Object[] values,
            String plainName,
            @Nullable UUID phantom,
            @Nullable Owner owner,
            boolean picked,
            ConfigOverrides config) {
        this.type = type;
        this.values = values;
        this.plainName = plainName;
        this.phantom = phantom;
        this.owner = owner != null ? owner : Owner.named(AgentIds.withPhantom(plainName, phantom));
        this.picked = picked;
        this.config = config;
    }

    /** Names an agent from its record, be it the fork of a session, which has no name to ask for. */
    public static AgentId of(AgentType type, AgentRecord record, Owner owner) {
        return new AgentId(
                type,
                type.schema().id().decode(record.id()),
                record.plainName(),
                record.phantom(),
                owner,
                true,
                record.config());
    }

    /** Returns the agent that runs an invocation: this one or, if it is ephemeral, a phantom that the text decides. */
    public AgentId forInvocation(String uniqueText) {
        if (picked || !type.isEphemeral()) {
            return this;
        }
        byte[] seed = new Out().optional(phantom, Out::uuid).text(uniqueText).toArray();
        return new AgentId(type, values, plainName, new In(Digests.sha256(seed)).uuid(), null, true, config);
    }

    /** Returns the agent with the same id values and another phantom id, or none. */
    public AgentId phantom(@Nullable UUID other) {
        return new AgentId(type, values, plainName, other, null, false, config);
    }

    /** Returns the agent that has this id in the store which its type now serves. */
    public AgentId inCurrentStore() {
        return type.schema().hasCasesInId() ? new AgentId(type, values, phantom).withConfig(config) : this;
    }

    /** Returns the same agent, which gets these values if it does not exist yet. */
    public AgentId withConfig(ConfigOverrides overrides) {
        return new AgentId(type, values, plainName, phantom, owner, picked, overrides);
    }

    /** Returns the name as the REST API spells it, as in {@code Pipe("demo")[uuid]}. */
    public String localName() {
        return AgentIds.withPhantom(type.schema().positionalId(values), phantom);
    }

    public AgentType type() {
        return type;
    }

    public Owner owner() {
        return owner;
    }

    /** {@code suffix} tells a copy of the agent from its origin in logs and errors. */
    public AgentRecord toRecord(String suffix) {
        return new AgentRecord(
                type.qualifiedName(), plainName, type.schema().id().encode(values), phantom, suffix, config, null);
    }
}
