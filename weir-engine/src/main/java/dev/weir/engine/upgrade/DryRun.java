package dev.weir.engine.upgrade;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Watchdog;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.journal.Replay;
import dev.weir.engine.operation.Peers;
import dev.weir.engine.task.Fault;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Runs a throwaway instance of some code on an agent's journal or on a snapshot. Guarded by the partition's lock. */
final class DryRun implements History, Execution.Keeper {

    private final Partition partition;
    private final boolean exporting;
    private final @Nullable Replay replay;
    private final Execution run;
    private final CompletableFuture<Verdict> verdict = new CompletableFuture<>();

    private final AtomicLong steps = new AtomicLong();

    private Entry.@Nullable Snapshot snapshot;
    private boolean pastIsOver;
    private boolean inspecting;

    sealed interface Verdict {
        /** The code has caught up, and has no task left. */
        record Idle(Entry.@Nullable Snapshot exported) implements Verdict {}

        /** The code has caught up in the middle of some work. */
        record Running() implements Verdict {}

        record Unfit(String why) implements Verdict {}
    }

    private static final class StillRunning extends Fault {
        StillRunning() {
            super("it has running tasks", null);
        }
    }

    private DryRun(StoredHistory past, AgentType type, Entry.@Nullable Snapshot snapshot, boolean exporting) {
        this.partition = past.streams().partition();
        this.exporting = exporting;
        this.snapshot = snapshot;
        this.replay = snapshot == null
                ? new Replay(partition, past.owner(), past.era().firstPage(), past.endPage())
                : null;
        this.run = new Execution(type, past.record(), past.owner(), past.streams(), this, this);
    }

    /** Tries code on the journal. The future fails only for what says nothing about that code, such as a failing store. */
    static CompletableFuture<Verdict> ofJournal(StoredHistory past, AgentType type) {
        return start(past, type, null, false);
    }

    static CompletableFuture<Verdict> ofSnapshot(StoredHistory past, AgentType type, Entry.Snapshot snapshot) {
        return start(past, type, snapshot, false);
    }

    /** Replays the agent's own code, and takes the snapshot that the agent would. */
    static CompletableFuture<Verdict> exporting(StoredHistory past, AgentType own) {
        return start(past, own, null, true);
    }

    private static CompletableFuture<Verdict> start(
            StoredHistory past, AgentType type, Entry.@Nullable Snapshot snapshot, boolean exporting) {
        Partition partition = past.streams().partition();
        synchronized (partition) {
            partition.requireOpen();
            DryRun trial = new DryRun(past, type, snapshot, exporting);
            partition.whileOpen(trial.verdict, reason -> trial.end(() -> trial.verdict.completeExceptionally(reason)));
            Watchdog.watch(partition.platform(), trial.verdict, trial.steps::get, () -> {
                synchronized (partition) {
                    trial.halted(new Fault("its code took no step for " + Watchdog.PATIENCE_SECONDS + " s", null));
                }
            });
            trial.run.proceed();
            return trial.verdict;
        }
    }

    @Override
    public boolean isReplaying() {
        return !pastIsOver;
    }

    @Override
    public Entry.@Nullable Event nextRecorded() {
        Entry.Event event = replay != null ? replay.nextEvent() : snapshot;
        snapshot = null;
        if (event == null && !pastIsOver) {
            // Asked for news, its streams and operations would act on the world.
            if (!run.isQuiescent()) {
                throw new StillRunning();
            }
            pastIsOver = true;
        }
        return event;
    }

    @Override
    public Entry.@Nullable Noted upcomingNote() {
        return replay == null ? null : replay.upcomingNote();
    }

    @Override
    public void record(Entry.Event event) {}

    @Override
    public boolean take(Entry.Step step) {
        recall(step);
        return false;
    }

    @Override
    public <S extends Entry.Step> S recall(S step) {
        steps.incrementAndGet();
        if (!pastIsOver && replay != null && !replay.isOver()) {
            return replay.check(step);
        }
        if (step instanceof Entry.Idle || (pastIsOver && step instanceof Entry.Noted)) {
            return step;
        }
        throw pastIsOver
                ? new Fault(
                        "its constructor or restore starts an effect, a timer or a call, which every snapshot would repeat. Move that into a method",
                        null)
                : new StillRunning();
    }

    @Override
    public Entry.@Nullable Invoked takeCall() {
        if (!inspecting) {
            inspecting = true;
            partition.platform().runInBackground(() -> {
                synchronized (partition) {
                    run.inspect(exporting, exported -> end(() -> verdict.complete(new Verdict.Idle(exported))));
                }
            });
        }
        return null;
    }

    @Override
    public boolean triesOtherCode() {
        return !exporting;
    }

    @Override
    public Peers newPeers() {
        throw new Fault("its constructor or restore forks the agent. Move that into a method", null);
    }

    @Override
    public void halted(Throwable cause) {
        end(
                switch (cause) {
                    case StillRunning _ -> () -> verdict.complete(new Verdict.Running());
                    case Fault fault -> () -> verdict.complete(new Verdict.Unfit(requireNonNull(fault.getMessage())));
                    case Error error
                    when !(error instanceof OutOfMemoryError) ->
                        () -> verdict.complete(new Verdict.Unfit("its code cannot run: " + error));
                    default -> () -> verdict.completeExceptionally(cause);
                });
    }

    private void end(Runnable answer) {
        run.stop();
        partition.platform().runInBackground(answer);
    }
}
