package dev.weir.engine.upgrade;

import dev.weir.engine.execution.AgentType;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.upgrade.DryRun.Verdict;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * How an agent can go on. Every part of it has been tried.
 *
 * @param snapshot what it goes on from, or null for its journal as it is
 * @param whyItStays why it cannot have the code that it was offered
 * @param whyNoSnapshot why its own code cannot load the snapshot that it took
 */
public record UpgradePlan(
        AgentType type,
        Entry.@Nullable Snapshot snapshot,
        @Nullable String whyItStays,
        @Nullable String whyNoSnapshot) {

    /** Plans for an agent that has no live task. It may be offered other code, and may have a fresh snapshot. */
    public static CompletableFuture<UpgradePlan> forIdle(
            StoredHistory past, AgentType own, @Nullable AgentType offered, Entry.@Nullable Snapshot fresh) {
        if (offered == null) {
            return staying(past, own, fresh, null);
        }
        if (fresh == null) {
            return byJournal(past, own, offered, null, null);
        }
        return DryRun.ofSnapshot(past, offered, fresh)
                .thenCompose(verdict -> verdict instanceof Verdict.Unfit(String why)
                        ? byJournal(past, own, offered, fresh, why)
                        : CompletableFuture.completedFuture(new UpgradePlan(offered, fresh, null, null)));
    }

    private static CompletableFuture<UpgradePlan> byJournal(
            StoredHistory past,
            AgentType own,
            AgentType offered,
            Entry.@Nullable Snapshot fresh,
            @Nullable String whyNotBySnapshot) {
        return DryRun.ofJournal(past, offered).thenCompose(verdict -> switch (verdict) {
            case Verdict.Idle _ -> CompletableFuture.completedFuture(new UpgradePlan(offered, null, null, null));
            case Verdict.Running _ -> staying(past, own, fresh, "the new code is not done where its journal ends");
            case Verdict.Unfit(String why) ->
                staying(past, own, fresh, whyNotBySnapshot != null && offered.state() != null ? whyNotBySnapshot : why);
        });
    }

    private static CompletableFuture<UpgradePlan> staying(
            StoredHistory past, AgentType own, Entry.@Nullable Snapshot fresh, @Nullable String whyItStays) {
        if (fresh == null) {
            return CompletableFuture.completedFuture(new UpgradePlan(own, null, whyItStays, null));
        }
        return DryRun.ofSnapshot(past, own, fresh)
                .thenApply(verdict -> verdict instanceof Verdict.Unfit(String why)
                        ? new UpgradePlan(own, null, whyItStays, why)
                        : new UpgradePlan(own, fresh, whyItStays, null));
    }

    /** Plans for an agent that its own code cannot run. It moves with its tasks, since it has nothing to lose. */
    public static CompletableFuture<UpgradePlan> forPaused(StoredHistory past, AgentType own, AgentType offered) {
        return DryRun.ofJournal(past, offered)
                .thenApply(verdict -> verdict instanceof Verdict.Unfit(String why)
                        ? new UpgradePlan(own, null, why, null)
                        : new UpgradePlan(offered, null, null, null));
    }
}
