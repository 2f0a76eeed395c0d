package dev.weir.engine.agent;

import dev.weir.engine.core.Limits;
import dev.weir.engine.core.Partition;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.execution.AgentType;
import dev.weir.engine.execution.Checkpointer;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.execution.Invocations;
import dev.weir.engine.execution.SizeMeter;
import dev.weir.engine.execution.StoredHistory;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.Journal;
import dev.weir.engine.port.EventSource;
import dev.weir.engine.port.TurnBoundary;
import dev.weir.engine.task.Progress;
import dev.weir.schema.agent.MethodSchema;
import dev.weir.schema.agent.Slot;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * An agent's execution on one revision, with its journal. Between two turns it takes checkpoints, and stops taking events
 * when other code is due. Guarded by the partition's lock.
 */
final class ActiveCode implements TurnBoundary {
    private static final Set<EventSource.Work> ALL = EnumSet.allOf(EventSource.Work.class);
    private static final Set<EventSource.Work> UNDER_WAY = EnumSet.of(EventSource.Work.UNDER_WAY);
    private static final Set<EventSource.Work> NO_ITEMS = EnumSet.complementOf(EnumSet.of(EventSource.Work.NEW_ITEM));

    final Journal journal;
    final Execution execution;
    final SizeMeter size;
    private final Checkpointer checkpointer;
    private final UpgradePolicy upgrades;
    private final CallQueue queue;
    private final boolean reloads;
    private final RestWindow restWindow = new RestWindow();
    private boolean withholds;
    private CompletableFuture<Boolean> held = new CompletableFuture<>();

    ActiveCode(AgentType type, StoredHistory stored, AgentServices services, AgentLifecycle lifecycle) {
        Partition partition = stored.partition();
        Observer observer = services.observer();
        this.upgrades = lifecycle.upgrades;
        this.queue = lifecycle.queue;
        this.reloads = services.limits().checkpointing() == Limits.Checkpointing.RELOADING;
        this.journal = new Journal(
                partition,
                stored.journal(),
                type.revision(),
                lifecycle.erasures,
                () -> {
                    lifecycle.lifecycleRecord.setRunnable();
                    lifecycle.quarantineRecord.lift();
                },
                () -> lifecycle.quarantineRecord.awaitTrial(
                        type, stored.record().name()));
        this.execution = new Execution(
                type,
                stored,
                journal,
                new Execution.Links(
                        queue::take,
                        () -> services.peers().of(partition, type, stored.record(), stored.owner()),
                        observer.tracer()),
                false);
        execution.obey(services.wakes().hold());
        this.checkpointer = new Checkpointer(execution, journal, observer::checkpointFailed);
        this.size = new SizeMeter(execution, lifecycle::measured);
    }

    AgentType type() {
        return execution.type();
    }

    AgentRecord record() {
        return execution.stored().record();
    }

    Invocations invocations() {
        return execution.invocations();
    }

    /** Completes, under the lock, when it has stopped taking events so that another execution can take over. */
    CompletableFuture<Boolean> held() {
        return held;
    }

    /** Takes events again, once {@link Execution#poll} is called. */
    void release() {
        held = new CompletableFuture<>();
    }

    /** Whether it was held only to be loaded again. */
    boolean wantsReload() {
        return reloads
                && checkpointer.count() > 0
                && !journal.hasStretch()
                && invocations().last() > 0;
    }

    @Override
    public boolean expectsCheckpoint() {
        return checkpointer.expectsCheckpoint();
    }

    @Override
    public @Nullable Runnable pendingWork() {
        if (held.isDone()) {
            return null;
        }
        Runnable checkpoint = checkpointer.pendingWork(upgrades.wantsCheckpoint(type()));
        // A call that was accepted during the measurement could keep the agent from a move that is due.
        Runnable measurement = isUpgradeDue() ? null : size.pendingWork();
        if (checkpoint == null || measurement == null) {
            return checkpoint == null ? measurement : checkpoint;
        }
        return () -> {
            checkpoint.run();
            measurement.run();
        };
    }

    Progress progress() {
        return execution.progress(journal.work());
    }

    @Override
    public Set<EventSource.Work> admittedWork() {
        Partition partition = execution.stored().partition();
        if (!held.isDone() && partition.isWritable() && (wantsReload() || isUpgradeDue())) {
            held.complete(true);
        }
        withholds = false;
        if (held.isDone()) {
            return Set.of();
        }
        if (!journal.hasStretch()) {
            restWindow.reset();
        } else if (checkpointer.needsRest(upgrades.wantsCheckpoint(type())) && execution.hasWorkUnderWay()) {
            withholds = restWindow.isOpen(partition.platform().nowMillis());
        }
        if (withholds) {
            return UNDER_WAY;
        }
        // No effect starts any more, so an item that needs one would only leave the agent between two checkpoints.
        return partition.isDraining() && execution.hasBegunOperations() ? NO_ITEMS : ALL;
    }

    /** Has it look again at what depends on the time and on deploys. */
    void poll() {
        if (withholds || upgrades.other(type()) != null) {
            execution.poll();
        }
    }

    private boolean isUpgradeDue() {
        AgentType offered =
                upgrades.offerFor(type(), !journal.hasStretch(), invocations().unfinishedCount());
        // Calls that are waiting were made for the agent's own code, and may only go to code that takes the same.
        return offered != null
                && execution.canBeReplaced()
                && (queue.isEmpty()
                        ? !type().isEphemeral() || invocations().unfinishedCount() > 0
                        : offered.hasMethodsOf(type()));
    }

    /** Has the journal take the best account of the agent as it is, and returns whether it has. */
    boolean settle() {
        if (checkpointer.settle()) {
            return true;
        }
        execution.poll();
        return false;
    }

    /** It may be that of a deleted agent of the same name. */
    long lastInvocation() {
        return Math.max(
                invocations().last(), execution.stored().journal().start().lastInvocation());
    }

    /** Returns the outcome and the slots of a call. */
    List<Integer> streamsOf(Entry.Invoked call) {
        List<Slot> slots =
                type().schema().method(call.method()).map(MethodSchema::slots).orElse(List.of());
        return IntStream.concat(IntStream.of(0), slots.stream().mapToInt(Slot::index))
                .distinct()
                .boxed()
                .toList();
    }

    /** As the agent falls asleep, erases it or notes that it is spent, if it is. Returns whether it was erased. */
    boolean retire() {
        if (execution.isSpent()) {
            journal.erase();
            execution
                    .stored()
                    .partition()
                    .records()
                    .delete(AgentRecord.key(execution.stored().owner()));
            return true;
        }
        // Such an agent exists for one call or session, and nobody can ask it for another.
        if (execution.isQuiescent() && (type().isEphemeral() || record().isForkOfSession())) {
            journal.remark(new Entry.Spent());
        }
        return false;
    }
}
