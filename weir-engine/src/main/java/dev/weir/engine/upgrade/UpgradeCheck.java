package dev.weir.engine.upgrade;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Inspection;
import dev.weir.engine.execution.StepNames;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.change.AgentChanges;
import dev.weir.schema.change.Change;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Finds an {@link UpgradePlan} by dry runs on what is stored of an agent. It changes nothing. */
public final class UpgradeCheck {
    private final StoredHistory stored;
    private final StoredJournal journal;
    private final @Nullable AgentType own;
    private final AgentType offered;

    /** {@code own} is null if the agent's code is not at hand. */
    public UpgradeCheck(StoredHistory stored, @Nullable AgentType own, AgentType offered) {
        this.stored = stored;
        this.journal = stored.journal();
        this.own = own;
        this.offered = offered;
    }

    /** Plans for the agent itself. */
    public CompletableFuture<UpgradePlan> plan() {
        if (journal.stretch().isEmpty() || own == null) {
            return planWithoutOwnCode();
        }
        return then(DryRun.of(stored, own, false), verdict -> {
            if (!(verdict instanceof DryRun.Fit(Inspection end, Map<String, Integer> fields))) {
                return planWithoutOwnCode();
            }
            if (end.checkpoint() != null) {
                return fromCheckpoint(end.checkpoint());
            }
            return byReplay(fields)
                    .thenApply(plan -> plan.reason() == null ? plan : behind(end, requireNonNull(plan.reason())));
        });
    }

    /** Plans with no fields to compare: for an agent that its own code cannot run, or a fork that has yet to do its work. */
    public CompletableFuture<UpgradePlan> planWithoutOwnCode() {
        Checkpoint checkpoint = journal.checkpoint();
        return journal.stretch().isEmpty() && checkpoint != null ? fromCheckpoint(checkpoint) : byReplay(Map.of());
    }

    private static UpgradePlan behind(Inspection end, String whyNotByReplay) {
        String why = end.obstacle() + ". A replay cannot move it either, since " + whyNotByReplay;
        return end.isBusy() ? new UpgradePlan.Waits(why) : new UpgradePlan.Stays(why);
    }

    private CompletableFuture<UpgradePlan> fromCheckpoint(Checkpoint checkpoint) {
        return DryRun.of(stored.with(journal.only(checkpoint)), offered, true).thenApply(verdict -> switch (verdict) {
            case DryRun.Unfit(String why) -> new UpgradePlan.Stays(why);
            case DryRun.Fit fit ->
                fit.end().checkpoint() != null
                        ? unlessTypesBreak(
                                fit.end(),
                                new UpgradePlan.FromCheckpoint(fit.end().checkpoint()))
                        : new UpgradePlan.Stays(requireNonNull(fit.end().obstacle()));
        });
    }

    private CompletableFuture<UpgradePlan> byReplay(Map<String, Integer> fields) {
        Checkpoint checkpoint = journal.checkpoint();
        if (checkpoint == null) {
            return replay(null, fields);
        }
        return then(
                fromCheckpoint(checkpoint),
                plan -> plan instanceof UpgradePlan.FromCheckpoint(Checkpoint renewed)
                        ? replay(renewed, fields)
                        : CompletableFuture.completedFuture(plan));
    }

    private CompletableFuture<UpgradePlan> replay(@Nullable Checkpoint checkpoint, Map<String, Integer> fields) {
        return DryRun.of(stored.with(journal.from(checkpoint)), offered, true).thenApply(verdict -> switch (verdict) {
            case DryRun.Unfit(String why) -> new UpgradePlan.Stays(StepNames.withoutAdvice(why));
            case DryRun.Fit(Inspection end, Map<String, Integer> others) ->
                Inspection.differingField(fields, others)
                        .<UpgradePlan>map(name -> new UpgradePlan.Stays("the new code would change its field " + name))
                        .orElseGet(() -> unlessTypesBreak(end, new UpgradePlan.ByReplay(checkpoint)));
        });
    }

    /** The clients of an open call keep the types that it began with. Blocks. */
    private UpgradePlan unlessTypesBreak(Inspection end, UpgradePlan plan) {
        for (Map.Entry<Long, String> call : end.openCalls().entrySet()) {
            MethodSchema before =
                    own == null ? null : own.schema().method(call.getValue()).orElse(null);
            MethodSchema after = offered.schema().method(call.getValue()).orElseThrow();
            if (before != null && before.hasStreams() && !before.isLike(after)) {
                boolean onWebSocket = stored.partition()
                                .store()
                                .get(Table.ATTACHMENTS
                                        .key(stored.owner())
                                        .fixed(call.getKey())
                                        .toArray())
                        != null;
                for (Change change : AgentChanges.forOpenCall(before, after, onWebSocket)) {
                    if (change.breaking()) {
                        return new UpgradePlan.Waits("a call of " + before.name()
                                + " is open, and its clients would break: " + change.text());
                    }
                }
            }
        }
        return plan;
    }

    private <T> CompletableFuture<UpgradePlan> then(
            CompletableFuture<T> first, Function<T, CompletableFuture<UpgradePlan>> next) {
        return first.thenComposeAsync(next, stored.partition()::runInBackground);
    }
}
