package dev.weir.engine.task;

import dev.weir.api.internal.Host;
import org.jspecify.annotations.Nullable;

/**
 * Whose code a thread is running.
 *
 * @param repeated whether it is a replay or a dry run, whose lines have been logged before or are of no agent
 */
public record LogContext(String agent, long call, @Nullable String session, boolean repeated) {
    private static final ThreadLocal<@Nullable LogContext> OF_EFFECT = new ThreadLocal<>();

    /** The host of an agent's threads. */
    public interface Provider {
        LogContext logContext();
    }

    /** Returns null on a thread that is neither a task's nor an effect's. */
    public static @Nullable LogContext current() {
        return Host.current() instanceof Provider agent ? agent.logContext() : OF_EFFECT.get();
    }

    /** Makes this the context of an effect's thread, for the rest of its life. */
    public void adoptThread() {
        OF_EFFECT.set(this);
    }
}
