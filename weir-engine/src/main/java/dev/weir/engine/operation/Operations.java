package dev.weir.engine.operation;

import dev.weir.api.AgentCallException;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Fault;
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
    final CallMarks callMarks;
    private final Timers timers;
    private final Supplier<Peers> newPeers;
    private final Map<Long, Operation> unfinished = new LinkedHashMap<>();
    private final Set<Task> waitingForRoom = new LinkedHashSet<>();
    private @Nullable Peers peers;
    private long unsentBytes;
    private long lastDone;

    /** Touched only by the task that has the turn. */
    private long lastNumber;

    /** {@code lastNumber} is that of the last operation before this run. */
    public Operations(Turns turns, Supplier<Peers> newPeers, long lastNumber) {
        this.lastNumber = lastNumber;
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

    Peers peers() {
        peers = peers == null ? newPeers.get() : peers;
        return peers;
    }

    /** Runs as a task, and does something that counts towards its quantum. By returning null, that waits. */
    <T> T step(Function<Task, @Nullable T> action) {
        return turns.scheduler().callInterruptibly(Operations::noRoomInTime, task -> {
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

    /** Runs as a task. */
    void begin(Operation operation) {
        this.<Boolean>step(task -> {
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
            if (!turns.history().isReplaying()) {
                operation.writeMemo(memo);
            }
            Entry.Began began = turns.history()
                    .recall(new Entry.Began(operation.number, operation.kind, operation.target, memo.toArray()));
            unfinished.put(operation.number, operation);
            turns.note(operation);
            operation.beganIn(task.scope().activity());
            operation.began(new In(began.memo()), task);
            return true;
        });
    }

    public void deliver(Entry.OperationEvent event) {
        Operation operation = unfinished.get(event.operation());
        if (operation == null) {
            throw new Fault("its journal has an event for an effect, a timer or a call that is over", null);
        }
        operation.deliver(event);
    }

    void finish(Operation operation) {
        operation.stop();
        unfinished.remove(operation.number);
        timers.clear(operation);
        turns.forget(operation);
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

    public boolean areAllFinished() {
        return unfinished.isEmpty();
    }

    /** Whether an effect is under way that would end by itself. */
    public boolean haveEffectAtWork() {
        return unfinished.values().stream()
                .anyMatch(operation -> operation instanceof EffectOperation effect && effect.isAtWork());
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
