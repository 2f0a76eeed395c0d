package dev.weir.engine.agent;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import org.jspecify.annotations.Nullable;

/**
 * What is known of an agent only while it is in memory.
 *
 * @param pause why it is paused
 * @param strain why it has been busy for long
 * @param journalPages how far its journal is stored, or {@link Long#MAX_VALUE} if that is not growing
 */
public record AgentStatus(
        boolean inMemory, @Nullable String pause, @Nullable String strain, long journalPages) {
    public static final AgentStatus STORED = new AgentStatus(false, null, null, Long.MAX_VALUE);

    public static final Codec<AgentStatus> CODEC = new Codec<>(
            (out, presence) -> out.flag(presence.inMemory)
                    .optional(presence.pause, Out::text)
                    .optional(presence.strain, Out::text)
                    .number(presence.journalPages),
            in -> new AgentStatus(in.flag(), in.optional(In::text), in.optional(In::text), in.number()));
}
