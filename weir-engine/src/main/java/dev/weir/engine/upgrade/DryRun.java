package dev.weir.engine.upgrade;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Watchdog;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.execution.Inspection;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.journal.Replay;
import dev.weir.engine.task.Fault;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs a throwaway execution of some code on a checkpoint and what follows it. Guarded by the partition's lock. */
public final class DryRun implements History {
    private final Partition partition;
    private final Replay replay;
    private final Execution execution;
    private final CompletableFuture<Verdict> verdict = new CompletableFuture<>();
    private final AtomicLong steps = new AtomicLong();
    private final boolean withDigests;
    private boolean over;

    public sealed interface Verdict {}

    /** The code has caught up. The digests are there only if they were asked for. */
    public record Fit(Inspection end, Map<String, Integer> fields) implements Verdict {}

    public record Unfit(String why) implements Verdict {}

    private DryRun(StoredHistory stored, AgentType type, boolean otherCode) {
        this.partition = stored.partition();
        this.replay = new Replay(partition, stored.journal());
        this.execution = new Execution(type, stored, this, Execution.Links.NONE, otherCode);
        this.withDigests = !stored.journal().stretch().isEmpty();
    }

    /** The future fails only for what says nothing about the code, such as a failing store. It completes outside the lock. */
    public static CompletableFuture<Verdict> of(StoredHistory stored, AgentType type, boolean otherCode) {
        Partition partition = stored.partition();
        return partition.lockedGet(() -> {
            partition.requireOpen();
            DryRun run = new DryRun(stored, type, otherCode);
            partition.whileOpen(run.verdict, run::halted);
            Watchdog.watch(partition.platform(), run.verdict, run.steps::get, () -> {
                partition.locked(() ->
                        run.halted(new Fault("its code took no step for " + Watchdog.PATIENCE_SECONDS + " s", null)));
            });
            partition.onOutcome(run.execution.halted(), (cause, _) -> run.halted(requireNonNull(cause)));
            run.execution.start(null);
            return run.verdict;
        });
    }

    @Override
    public Entry.@Nullable Event nextRecorded() {
        Entry.Event event = replay.nextEvent();
        if (event == null) {
            inspect(false);
        }
        return event;
    }

    @Override
    public @Nullable Entry upcoming() {
        return replay.upcoming();
    }

    @Override
    public <S extends Entry.Step> S recall(S step) {
        steps.incrementAndGet();
        if (!replay.isOver()) {
            return replay.check(step);
        }
        if (step instanceof Entry.Idle) {
            return step;
        }
        inspect(true);
        throw NotReady.forGood();
    }

    private void inspect(boolean midTurn) {
        if (!over) {
            over = true;
            partition.onOutcome(execution.inspect(midTurn), (end, _) -> {
                Inspection found = requireNonNull(end);
                Fit fit = new Fit(
                        found, withDigests && found.checkpoint() != null ? execution.digests() : found.fields());
                partition.locked(() -> end(() -> verdict.complete(fit)));
            });
        }
    }

    private void halted(Throwable cause) {
        end(
                switch (cause) {
                    case Fault fault -> () -> verdict.complete(new Unfit(requireNonNull(fault.getMessage())));
                    case Error error -> () -> verdict.complete(new Unfit("its code cannot run: " + error));
                    default -> () -> verdict.completeExceptionally(cause);
                });
    }

    private void end(Runnable answer) {
        execution.stop();
        partition.runInBackground(answer);
    }
}
