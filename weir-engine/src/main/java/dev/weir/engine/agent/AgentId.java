package dev.weir.engine.agent;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.run.AgentType;

/** Names one agent. */
public final class AgentId {
    private static final int NAME_CHARS_MAX = 1024;

    private final AgentType type;
    private final Object[] values;
    private final String name;
    private final Owner owner;

    public AgentId(AgentType type, Object[] values) {
        this.type = type;
        this.values = values;
        this.name = type.agentName(values);
        if (name.length() > NAME_CHARS_MAX) {
            throw new Refusal(
                    Refusal.Reason.INVALID,
                    "An agent's name may have " + NAME_CHARS_MAX + " characters. Shorten its id.");
        }
        this.owner = Owner.named(name);
    }

    public Owner owner() {
        return owner;
    }

    /** {@code suffix} tells a copy of the agent from its origin in logs and errors. */
    public AgentRecord toRecord(String suffix) {
        return new AgentRecord(
                type.qualifiedName(), name + suffix, type.schema().id().encode(values));
    }
}
