package dev.weir.engine.upgrade;

import dev.weir.engine.execution.AgentType;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.upgrade.DryRun.Verdict;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** What an agent would do if it were offered other code now. */
public record UpgradeCheck(Kind kind, String reason) {

    public enum Kind {
        MOVES,
        /** It stays until its tasks are done. */
        WAITS,
        STAYS
    }

    private static final UpgradeCheck MOVES = new UpgradeCheck(Kind.MOVES, "");
    private static final UpgradeCheck WAITS =
            new UpgradeCheck(Kind.WAITS, "it has a call, a stream or a timer running");

    /** Finds out by dry runs. The agent's own code is asked for, in the background, only if its journal does not settle it. */
    public static CompletableFuture<UpgradeCheck> of(
            StoredHistory past, Supplier<@Nullable AgentType> ownCode, AgentType offered) {
        return DryRun.ofJournal(past, offered)
                .thenComposeAsync(
                        verdict -> switch (verdict) {
                            case Verdict.Idle _ -> CompletableFuture.completedFuture(MOVES);
                            case Verdict.Running _ -> CompletableFuture.completedFuture(WAITS);
                            case Verdict.Unfit(String why) ->
                                bySnapshot(past, ownCode.get(), offered, new UpgradeCheck(Kind.STAYS, why));
                        },
                        past.streams().partition().platform()::runInBackground);
    }

    private static CompletableFuture<UpgradeCheck> bySnapshot(
            StoredHistory past, @Nullable AgentType own, AgentType offered, UpgradeCheck otherwise) {
        if (own == null || own.state() == null || offered.state() == null) {
            return CompletableFuture.completedFuture(otherwise);
        }
        return DryRun.exporting(past, own).thenCompose(verdict -> switch (verdict) {
            case Verdict.Running _ -> CompletableFuture.completedFuture(WAITS);
            case Verdict.Idle(Entry.Snapshot exported)
            when exported != null ->
                DryRun.ofSnapshot(past, offered, exported)
                        .thenApply(loaded -> loaded instanceof Verdict.Unfit(String why)
                                ? new UpgradeCheck(Kind.STAYS, why)
                                : MOVES);
            default -> CompletableFuture.completedFuture(otherwise);
        });
    }
}
