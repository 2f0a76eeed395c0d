package dev.weir.engine.upgrade;

import dev.weir.engine.journal.Checkpoint;
import org.jspecify.annotations.Nullable;

/** How an agent can go on under other code, or why it cannot. */
public sealed interface UpgradePlan {
    /** It is at rest, and goes on from this checkpoint, which the other code has loaded and stored again. */
    record FromCheckpoint(Checkpoint checkpoint) implements UpgradePlan {}

    /** The stretch after this checkpoint, or its whole journal, replays under the other code with an equal outcome. */
    record ByReplay(@Nullable Checkpoint checkpoint) implements UpgradePlan {}

    /** It has work under way that only its own code can finish, and is tried again when that allows a checkpoint. */
    record Waits(String why) implements UpgradePlan {}

    record Stays(String why) implements UpgradePlan {}

    /** Returns why the agent does not move, or null if it does. */
    default @Nullable String reason() {
        return this instanceof Waits(String why) ? why : this instanceof Stays(String other) ? other : null;
    }
}
