package dev.weir.engine.agent;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import org.jspecify.annotations.Nullable;

/**
 * How an agent is at the moment.
 *
 * @param pause why it is paused
 * @param stall why it has been busy for long
 */
public record AgentStatus(
        boolean inMemory, @Nullable String pause, @Nullable String stall) {
    public static final AgentStatus STORED = new AgentStatus(false, null, null);
    public static final Codec<AgentStatus> CODEC = new Codec<>(
            (out, status) ->
                    out.flag(status.inMemory).optional(status.pause, Out::text).optional(status.stall, Out::text),
            in -> new AgentStatus(in.flag(), in.optional(In::text), in.optional(In::text)));
}
