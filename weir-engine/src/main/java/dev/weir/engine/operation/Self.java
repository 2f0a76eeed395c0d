package dev.weir.engine.operation;

import dev.weir.schema.agent.AgentConfig;
import dev.weir.schema.agent.AgentSchema;
import java.util.UUID;
import java.util.function.ToIntFunction;
import org.jspecify.annotations.Nullable;

/** What an agent's operations need to know about the agent. */
public record Self(
        AgentSchema schema,
        ClassLoader classLoader,
        @Nullable AgentConfig config,
        @Nullable UUID phantom,
        ToIntFunction<Object> digestOfCaptures) {}
