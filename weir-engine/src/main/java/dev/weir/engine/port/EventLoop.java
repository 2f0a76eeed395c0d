package dev.weir.engine.port;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.AgentHost;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.task.Scheduler;
import dev.weir.engine.task.Task;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The event loop of one execution: it delivers one event, lets the tasks run until all of them wait, and delivers the
 * next. Recorded events come first, then new ones from their sources.
 *
 * <p>There is no scheduling thread. A task that has to wait runs the loop until another task has the turn. If that is the
 * task itself, no thread switches. Guarded by the partition's lock.
 */
public final class EventLoop {
    /** An agent that took no longer over its last turn will probably answer before a commit could be over. */
    private static final long QUICK_TURN_MILLIS = 2;

    final PortTable ports = new PortTable();
    final EventSources sources = new EventSources();

    private final Turns turns;
    private final Partition partition;
    private final Scheduler scheduler;
    private History history;
    private @Nullable Parts parts;
    private boolean turnOpen;
    private boolean wasQuick;

    /** When the live turn began, or -1. */
    private long turnMillis = -1;
    /** Whether the loop waits for the store, or for work between two turns. */
    private boolean blocked;

    private @Nullable Runnable releaseCommit;
    private @Nullable CompletableFuture<Boolean> turnOver;

    /**
     * The parts of an execution that the loop feeds.
     *
     * @param receiver takes the events that are not about a stream
     * @param host what the API calls for effects, timers and calls. It is asked for by the task that has the turn
     * @param boundary null unless the history can be live
     */
    public record Parts(
            Consumer<Entry.Event> receiver,
            Supplier<AgentHost> host,
            @Nullable TurnBoundary boundary) {}

    EventLoop(Turns turns, Partition partition, Scheduler scheduler, History history) {
        this.turns = turns;
        this.partition = partition;
        this.scheduler = scheduler;
        this.history = history;
    }

    History history() {
        return history;
    }

    AgentHost host() {
        return requireNonNull(parts).host().get();
    }

    /** Has to come before the first {@link #dispatch}. */
    public void connect(Parts connected) {
        parts = connected;
    }

    /** Goes on with another history, between two turns. */
    public void setHistory(History next) {
        history = next;
    }

    /** Gives the turn away if nobody has it. */
    public void dispatch() {
        Runnable work = advance();
        if (work != null) {
            turns.startThread(work);
        }
    }

    /** Runs the loop until a task has the turn or nothing is left. Returns work for a thread of the agent, if any. */
    @Nullable
    Runnable advance() {
        partition.assertLocked();
        try {
            while (isIdle() && !scheduler.isStopped()) {
                if (scheduler.hasReady()) {
                    // What a task gives out is in memory before it can be made to wait.
                    partition.requireRoomOnNode();
                    grantTurn();
                    continue;
                }
                if (turnOpen) {
                    turnOpen = false;
                    if (history.take(new Entry.Idle())) {
                        turns.abort().turnEndedLive();
                    }
                }
                Entry.Event event = history.nextRecorded();
                if (event == null && history.isLive()) {
                    TurnBoundary boundary = requireNonNull(requireNonNull(parts).boundary());
                    Runnable work = boundary.pendingWork();
                    if (work != null) {
                        blocked = true;
                        return () -> runBetweenTurns(work);
                    }
                    event = nextLive(boundary);
                }
                if (event == null) {
                    scheduler.rested();
                    return null;
                }
                turnOpen = true;
                if (!ports.deliver(event)) {
                    requireNonNull(parts).receiver().accept(event);
                }
            }
        } catch (NotReady wait) {
            blocked = true;
            partition.whenOver(wait, this::unblock);
        } catch (RuntimeException e) {
            turns.halt().byLocked(e);
        }
        return null;
    }

    private Entry.@Nullable Event nextLive(TurnBoundary boundary) {
        if (turnMillis >= 0) {
            wasQuick = turns.limits().commitsAwaitQuickTurns() && turns.nowMillis() - turnMillis <= QUICK_TURN_MILLIS;
            turnMillis = -1;
        }
        releaseCommit();
        endTurn(true);
        Entry.Event event = sources.next(boundary);
        if (event != null) {
            turnMillis = turns.nowMillis();
            if (wasQuick && !(event instanceof Entry.Resumed) && partition.takesHoldsLocked()) {
                // The event and what the code makes of it then share a sync.
                releaseCommit = partition.holdCommitLocked();
            }
            history.record(event);
        }
        return event;
    }

    private void runBetweenTurns(Runnable work) {
        partition.assertUnlocked();
        scheduler.enterCode();
        try {
            work.run();
        } catch (Throwable e) {
            turns.halt().by(e);
        }
        unblock(null);
    }

    void unblock(@Nullable Throwable failure) {
        partition.locked(() -> {
            blocked = false;
            scheduler.leaveCode();
            if (failure != null) {
                turns.halt().byLocked(failure);
            }
            dispatch();
        });
    }

    private void grantTurn() {
        turns.halt().turnGranted();
        Runnable body = scheduler.grantNext();
        if (body != null) {
            Task task = requireNonNull(scheduler.running());
            turns.startThread(() -> run(task, body));
        }
    }

    private void run(Task task, Runnable body) {
        try {
            body.run();
        } catch (Throwable e) {
            turns.halt().by(e);
        }
        Runnable work = partition.<@Nullable Runnable>lockedGet(() -> {
            turns.halt().finishLocked();
            turns.memory().endWork();
            scheduler.finish(task);
            return advance();
        });
        if (work != null) {
            work.run();
        }
    }

    /** Adds a source from outside the agent's turn. */
    public void announce(EventSource source) {
        sources.add(source);
        dispatch();
    }

    /** Keeps the turn's outputs out of any commit that would lack its checkpoint. May throw {@link NotReady}. */
    void holdCommit() {
        if (releaseCommit == null
                && history.isLive()
                && requireNonNull(requireNonNull(parts).boundary()).expectsCheckpoint()) {
            releaseCommit = partition.holdCommitLocked();
        }
    }

    private void releaseCommit() {
        if (releaseCommit != null) {
            releaseCommit.run();
            releaseCommit = null;
        }
    }

    /** Ends the tasks, with all that they still do discarded, and lets go of the streams. */
    public void stop() {
        scheduler.stop();
        turns.memory().release();
        releaseCommit();
        ports.release();
        endTurn(false);
    }

    /** Whether no task can run until something new happens. */
    public boolean isIdle() {
        return scheduler.running() == null && !blocked;
    }

    /** Gives true, under the lock, once the turn that is under way and the work after it are over, and false if the loop stops first. */
    public CompletableFuture<Boolean> turnOver() {
        if (isIdle() || scheduler.isStopped()) {
            return CompletableFuture.completedFuture(!scheduler.isStopped());
        }
        turnOver = turnOver == null ? new CompletableFuture<>() : turnOver;
        return turnOver;
    }

    private void endTurn(boolean finished) {
        if (turnOver != null) {
            turnOver.complete(finished);
            turnOver = null;
        }
    }
}
