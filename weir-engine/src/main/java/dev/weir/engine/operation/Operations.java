package dev.weir.engine.operation;

import dev.weir.api.AgentCallException;
import dev.weir.api.RefusedException;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Activity;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Prologue;
import dev.weir.engine.task.Task;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** The unfinished operations of one run. Guarded by the partition's lock, except where a method runs as a task. */
public final class Operations {
    private static final int UNFINISHED_MAX = 10_000;

    /** What triggered calls may hold until their agents have taken them. A scheduling rule. */
    private static final long UNSENT_BYTES_MAX = 2L << 20;

    final Turns turns;

    private final @Nullable Confinement confinement;

    final CallMarks callMarks;
    private final Timers timers;
    private final Supplier<Peers> newPeers;
    private final Map<Long, Operation> unfinished = new LinkedHashMap<>();
    private final Set<Task> waitingForRoom = new LinkedHashSet<>();
    private @Nullable Peers peers;
    private long unsentBytes;
    private long lastDone;
    private long lastWait;
    private long restoredNumber;
    private int checkpointObstacles;
    private final Set<Trigger> triggers = new LinkedHashSet<>();

    /** Touched only by the task that has the turn. */
    private long lastNumber;

    public Operations(Turns turns, Supplier<Peers> newPeers, @Nullable Confinement confinement) {
        this.confinement = confinement;
        this.turns = turns;
        this.callMarks = new CallMarks(turns.partition());
        this.timers = new Timers(turns);
        this.newPeers = newPeers;
    }

    public Timers timers() {
        return timers;
    }

    long nextNumber() {
        return ++lastNumber;
    }

    long nextDone() {
        return ++lastDone;
    }

    long nextWait() {
        return ++lastWait;
    }

    Peers peers() {
        peers = peers == null ? newPeers.get() : peers;
        return peers;
    }

    /** Runs as a task, and does something that counts towards its quantum. By returning null, that waits. */
    <T> T step(Function<Task, @Nullable T> action) {
        return turns.callInterruptibly(Operations::noRoomInTime, task -> {
            if (task.mustYield()) {
                return null;
            }
            if (!turns.history().isReplaying()) {
                turns.partition().requireRoomLocked();
            }
            T result = action.apply(task);
            task.spend(Task.ITEM_COST);
            return result;
        });
    }

    private static RuntimeException noRoomInTime() {
        return new AgentCallException(
                AgentCallException.Reason.TIMED_OUT,
                "The call was not sent: the method waited too long for earlier triggered calls to be accepted."
                        + " Their agent is paused or overloaded.");
    }

    /** Runs as a task. What a confined fork may not begin is journaled without a memo, so that every replay refuses it too. */
    void begin(Operation operation) {
        int digest = operation.digest();
        boolean begun = step(task -> {
            if (operation.lacksRoom()) {
                waitingForRoom.add(task);
                task.waitFor(Task.Wait.OUTSIDER);
                return null;
            }
            if (unfinished.size() >= UNFINISHED_MAX) {
                throw new IllegalStateException("The agent has its limit of " + UNFINISHED_MAX
                        + " unfinished effects, timers and calls. Await or cancel some first.");
            }
            Out memo = new Out();
            if (!turns.history().isReplaying() && !bars(operation, task.scope().activity())) {
                operation.writeMemo(memo);
                operation.isNew = task.prologue() == null;
            }
            Entry.Began began =
                    new Entry.Began(operation.number, operation.kind, operation.target, memo.toArray(), digest);
            Prologue prologue = task.prologue();
            began = prologue != null && prologue.isRerun()
                    ? new Entry.Began(
                            operation.number,
                            operation.kind,
                            operation.target,
                            prologue.recall(began, operation.toString()),
                            0)
                    : turns.history().recall(began);
            turns.gaveOut(digest);
            if (began.memo().length == 0) {
                if (prologue != null) {
                    prologue.record(began);
                    prologue.finished(operation.kind);
                }
                return false;
            }
            add(operation, task.scope().activity());
            operation.began(new In(began.memo()), task);
            if (prologue != null) {
                operation.prologue = prologue;
                prologue.record(began);
                if (operation.hasStreams()) {
                    prologue.spoil("it used the streams of " + operation
                            + " before its first read. Do that in a method of its own, or for the first item");
                }
            }
            return true;
        });
        if (!begun) {
            throw refusalOfFork();
        }
    }

    boolean bars(Operation operation, Activity caller) {
        return confinement != null && confinement.bars(operation, caller.call());
    }

    /** An outside caller gets this, so it names neither the effect nor the other agent. */
    static RefusedException refusalOfFork() {
        return new RefusedException(
                403,
                "FORK_CONFINED",
                "A fork of this endpoint may run no effect and call no other agent, and this one has tried to. Use the original session, or have the endpoint set allowEffectsInForks.");
    }

    private void add(Operation operation, Activity activity) {
        unfinished.put(operation.number, operation);
        checkpointObstacles += operation.allowsCheckpoint() ? 0 : 1;
        if (operation instanceof Trigger trigger) {
            triggers.add(trigger);
        }
        turns.sources().add(operation);
        operation.beganIn(activity);
    }

    public void deliver(Entry.OperationEvent event) {
        Operation operation = unfinished.get(event.operation());
        if (operation == null && event.operation() <= restoredNumber) {
            // A timer that the checkpoint has left out.
            return;
        }
        if (operation == null) {
            throw new Fault("its journal has an event for an effect, a timer or a call that is over", null);
        }
        if (operation.prologue != null && event instanceof Entry.Finished finished) {
            operation.prologue.record(finished);
        }
        operation.deliver(event);
    }

    void finish(Operation operation) {
        operation.stop();
        if (unfinished.remove(operation.number) != null) {
            checkpointObstacles -= operation.allowsCheckpoint() ? 0 : 1;
            triggers.remove(operation);
            if (operation.prologue != null) {
                operation.prologue.finished(operation.kind);
            }
        }
        timers.clear(operation);
        turns.sources().remove(operation);
    }

    boolean hasRoomToSend() {
        return unsentBytes < UNSENT_BYTES_MAX;
    }

    void addUnsent(long bytes) {
        unsentBytes += bytes;
        if (hasRoomToSend()) {

            waitingForRoom.forEach(turns.scheduler()::wake);
            waitingForRoom.clear();
        }
    }

    public long lastNumber() {
        return lastNumber;
    }

    public boolean allowCheckpoint() {
        return checkpointObstacles == 0;
    }

    /** Names one that is in the way of a checkpoint, if any. */
    public @Nullable String checkpointObstacle() {
        return unfinished.values().stream()
                .filter(operation -> !operation.allowsCheckpoint())
                .map(operation -> operation + " is unfinished")
                .findFirst()
                .orElse(null);
    }

    /** About how much the triggered calls hold that their agents have yet to take. */
    public long unsentBytes() {
        return unsentBytes;
    }

    public List<byte[]> storeTriggers() {
        return triggers.isEmpty()
                ? List.of()
                : triggers.stream().map(Trigger::store).toList();
    }

    /** Drops what the reruns of prologues have begun, and goes on from a checkpoint. */
    public void restore(Checkpoint checkpoint) {
        List.copyOf(unfinished.values()).forEach(this::finish);
        unsentBytes = 0;
        restoreNumber(checkpoint.lastOperation());
        for (byte[] stored : checkpoint.triggers()) {
            Trigger.restore(this, new In(stored), this::add);
        }
    }

    public void restoreNumber(long last) {
        lastNumber = last;
        restoredNumber = last;
    }

    /** Whether this execution runs an effect's attempt, which would count as interrupted in another. */
    public boolean haveAttemptRunning() {
        return checkpointObstacles > 0 && effects().anyMatch(EffectOperation::hasAttemptRunning);
    }

    /** Breaks the running attempts off for an orderly stop. Returns false while an outcome is on its way. */
    public boolean suspendEffects() {
        return effects().filter(effect -> !effect.suspend()).count() == 0;
    }

    public List<BusyEffect> busyEffects() {
        return effects().map(EffectOperation::asBusy).filter(Objects::nonNull).toList();
    }

    private java.util.stream.Stream<EffectOperation> effects() {
        return unfinished.values().stream()
                .filter(EffectOperation.class::isInstance)
                .map(EffectOperation.class::cast);
    }

    public boolean areAllFinished() {
        return unfinished.isEmpty();
    }

    /** Whether an effect is under way that would end by itself. */
    public boolean haveEffectAtWork() {
        return effects().anyMatch(EffectOperation::isAtWork);
    }

    public boolean areAtRest() {
        return !timers.isAnyNear() && unfinished.values().stream().noneMatch(Operation::isActive);
    }

    public String describe(long number) {
        return Objects.toString(unfinished.get(number), "an effect or a call");
    }

    /** Returns what cancels the streams of this run's calls at the other agents. */
    public List<Runnable> farewells() {
        return unfinished.values().stream()
                .filter(AgentCall.class::isInstance)
                .map(call -> ((AgentCall<?>) call).farewell())
                .toList();
    }

    public void stop() {
        timers.stop();
        unfinished.values().forEach(Operation::stop);
    }
}
