package dev.weir.engine.execution;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Snapshotted;
import dev.weir.engine.port.OutputPort;
import dev.weir.engine.port.Turns;
import dev.weir.engine.task.Fault;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import dev.weir.schema.UnsupportedTypeException;
import dev.weir.schema.agent.DefinitionException;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** An agent's object, which is made when the first call needs it. Touched only by the task that has the turn, or while none has. */
final class Instance {

    private final AgentType type;
    private final AgentRecord record;
    private final Turns turns;

    private @Nullable Object object;
    private byte @Nullable [] savedState;

    Instance(AgentType type, AgentRecord record, Turns turns) {
        this.type = type;
        this.record = record;
        this.turns = turns;
    }

    /** Returns the type of the state that a class exposes, or null if it does not. */
    static @Nullable Binding stateOf(Class<?> implementation) {
        if (!Snapshotted.class.isAssignableFrom(implementation)) {
            return null;
        }
        try {
            Method snapshot = implementation.getMethod("snapshot");
            Binding state = Binding.of(snapshot.getAnnotatedReturnType(), implementation);
            if (state.hasStreams()) {
                throw new DefinitionException(snapshot, "a snapshot cannot hold a stream; leave it out of the record");
            }
            return state;
        } catch (NoSuchMethodException | UnsupportedTypeException e) {
            throw new DefinitionException(implementation, "its snapshot cannot be stored: " + e.getMessage());
        }
    }

    boolean exists() {
        return object != null;
    }

    /** Has the next use make a new object, from a snapshot or from nothing. */
    void reset(byte @Nullable [] state) {
        object = null;
        savedState = state;
    }

    /** Runs as a task. */
    Object get() throws InvocationTargetException {
        if (object == null) {
            object = savedState == null ? type.instantiate(id()) : restore(savedState);
            savedState = null;
        }
        return object;
    }

    /** Runs as a task, and pauses the agent if what is stored of it does not fit the code. */
    void check() {
        if (object == null && savedState != null) {
            object = restore(savedState);
            savedState = null;
        } else {
            var _ = id();
        }
    }

    private Object[] id() {
        return turns.stored("its id", () -> type.schema().id().decode(record.id()));
    }

    /** A failure here is not the call's, which would lose the state for good. */
    @SuppressWarnings("unchecked") // The binding is that of the class's own snapshot.
    private Object restore(byte[] json) {
        Binding binding = type.state();
        if (binding == null) {
            throw new Fault("it has a snapshot, and its class no longer implements Snapshotted. Put that back", null);
        }
        Record state = (Record) turns.stored("its snapshot", () -> PlainJson.decode(binding, json, 0, json.length));
        try {
            Object made = type.instantiate(id());
            ((Snapshotted<Record>) made).restore(state);
            return made;
        } catch (Fault fault) {
            throw fault;
        } catch (InvocationTargetException | RuntimeException e) {
            Throwable thrown = e instanceof InvocationTargetException ? requireNonNull(e.getCause()) : e;
            throw new Fault(
                    "its constructor or restore threw " + thrown.getClass().getName() + " on its snapshot. Mend that",
                    thrown);
        }
    }

    /** Runs the application's code, on an object that exists. */
    byte[] export() {
        byte[] json =
                PlainJson.encode(requireNonNull(type.state()), ((Snapshotted<?>) requireNonNull(object)).snapshot());
        OutputPort.requireSize(json);
        return json;
    }
}
