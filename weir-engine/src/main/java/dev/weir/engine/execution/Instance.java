package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.api.internal.Unwind;
import dev.weir.engine.journal.RecordedSteps;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Fault;
import dev.weir.engine.task.Prologue;
import dev.weir.engine.task.Task;
import dev.weir.state.fields.FieldCodec;
import dev.weir.state.fields.HeapSize;
import dev.weir.state.fields.StateException;
import dev.weir.state.value.Captures;
import java.lang.reflect.InvocationTargetException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An agent's object, which is made when the first call needs it. Touched only by the task that has the turn, or while none
 * has.
 */
final class Instance {
    private final AgentType type;
    private final AgentRecord record;
    private final Turns turns;
    private final FieldCodec codec;
    private @Nullable Object object;
    private @Nullable Prologue constructor;
    private byte @Nullable [] snapshot;
    /** Whether the object is another than at the last checkpoint. */
    private boolean replaced;

    Instance(AgentType type, AgentRecord record, Turns turns) {
        this.type = type;
        this.record = record;
        this.turns = turns;
        this.codec = type.code().fields();
    }

    boolean exists() {
        return object != null;
    }

    /** Has the next use make a new object, from a snapshot of format 1 or from nothing. */
    void reset(byte @Nullable [] json) {
        replaced |= object != null;
        object = null;
        constructor = null;
        snapshot = json;
    }

    boolean awaitsSnapshot() {
        return snapshot != null;
    }

    /** Lets go of the object, since a timer may refer to a stopped execution for a while. */
    void release() {
        object = null;
    }

    HeapSize heapSize(List<Object> carried) {
        Object agent = object;
        return agent == null ? HeapSize.NOTHING : codec.heapSize(agent, carried);
    }

    /** Runs as a task. */
    Object get() throws InvocationTargetException {
        if (object != null) {
            return object;
        }
        byte[] json = snapshot;
        if (json == null) {
            return construct(newPrologue(null, false));
        }
        snapshot = null;
        Object made = reconstruct(newPrologue(null, false));
        restoring(() -> codec.restoreSnapshot(made, json));
        return made;
    }

    static Prologue newPrologue(@Nullable RecordedSteps source, boolean mayDraw) {
        return new Prologue("its constructor", null, source, mayDraw);
    }

    private Object construct(Prologue steps) throws InvocationTargetException {
        Object[] id = id();
        Task task = requireNonNull(turns.scheduler().running());
        task.setPrologue(steps);
        Object made;
        try {
            made = type.instantiate(id);
        } finally {
            task.setPrologue(null);
        }
        if (steps.hasUnfinished()) {
            steps.spoil(
                    "it left an effect, a call or a timer unfinished, which a field may still wait for. Wait for it there, or cancel it");
        }
        type.code().warmUp(made);
        object = made;
        constructor = steps;
        replaced = true;
        return made;
    }

    /** Runs as a task. A failure here is no call's, which would lose the state for good. */
    Object reconstruct(Prologue steps) {
        try {
            return construct(steps);
        } catch (InvocationTargetException e) {
            throw threw("its constructor", requireNonNull(e.getCause()));
        } catch (RuntimeException e) {
            throw threw("its constructor", e);
        }
    }

    private static Fault threw(String what, Throwable thrown) {
        return switch (thrown) {
            case Fault fault -> fault;
            case StateException unfit -> new Fault(requireNonNull(unfit.getMessage()), unfit.getCause());
            case Unwind unwind -> throw unwind;
            case VirtualMachineError error -> throw error;
            default ->
                new Fault(
                        what + " threw " + thrown.getClass().getName() + " as its stored state was loaded. Mend that",
                        thrown);
        };
    }

    private static void restoring(Runnable work) {
        try {
            work.run();
        } catch (RuntimeException e) {
            throw threw("restore", e);
        }
    }

    /** Runs as a task, and pauses the agent if its id does not fit the code. */
    Object[] id() {
        return turns.values().stored("its id", () -> type.schema().id().decode(record.id()));
    }

    /** {@code names} is null for all. */
    byte[] captureFields(@Nullable Set<String> names) {
        Object agent = requireNonNull(object);
        return names == null ? codec.captureFields(agent) : codec.captureFields(agent, names);
    }

    void restoreFields(byte[] stored) {
        restoring(() -> codec.restoreFields(requireNonNull(object), stored));
    }

    /** Runs the application's code, outside the lock. */
    byte[] captureState(List<Object> carried) {
        return object == null ? new byte[0] : codec.capture(object, carried);
    }

    /** Runs as a task. Returns the values that the loops carried. */
    List<Object> restoreState(byte[] stored) {
        List<Object> carried = new ArrayList<>();
        if (object != null) {
            Object agent = object;
            restoring(() -> carried.addAll(codec.restore(agent, stored)));
        }
        return carried;
    }

    Map<String, Integer> digests() {
        return object == null ? Map.of() : codec.digests(object);
    }

    /** Whether a value that a function has captured is still the agent's own after a checkpoint is loaded. */
    boolean keepsIdentity(Object value) {
        return object != null && codec.keepsIdentity(object, value);
    }

    int digestOfCaptures(Object action) {
        Object agent = object;
        return Captures.digest(action, value -> agent != null && codec.isUnmanaged(agent, value));
    }

    @Nullable
    Prologue constructor() {
        return constructor;
    }

    boolean takeReplaced() {
        boolean was = replaced;
        replaced = false;
        return was;
    }
}
