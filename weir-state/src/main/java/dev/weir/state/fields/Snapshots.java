package dev.weir.state.fields;

import dev.weir.api.Snapshotted;
import dev.weir.schema.Binding;
import dev.weir.schema.InvalidValueException;
import dev.weir.schema.PlainJson;
import dev.weir.schema.UnsupportedTypeException;
import dev.weir.schema.agent.DefinitionException;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** The record of a class that implements {@link Snapshotted}, as JSON. */
record Snapshots(Binding binding) {
    /** Returns null if the class does not implement it. */
    static @Nullable Snapshots of(Class<?> implementation) {
        if (!Snapshotted.class.isAssignableFrom(implementation)) {
            return null;
        }
        try {
            Method snapshot = implementation.getMethod("snapshot");
            Binding state = Binding.of(snapshot.getAnnotatedReturnType(), implementation);
            if (state.hasStreams()) {
                throw new DefinitionException(snapshot, "a snapshot cannot hold a stream; leave it out of the record");
            }
            return new Snapshots(state);
        } catch (NoSuchMethodException | UnsupportedTypeException e) {
            throw new DefinitionException(implementation, "its snapshot cannot be stored: " + e.getMessage());
        }
    }

    byte[] take(Object agent) {
        try {
            return PlainJson.encode(binding, ((Snapshotted<?>) agent).snapshot());
        } catch (InvalidValueException e) {
            throw new StateException("its snapshot cannot be stored: " + e.getMessage(), e);
        } catch (RuntimeException e) {
            throw new StateException("its method snapshot threw " + e.getClass().getName() + ". Mend that", e);
        }
    }

    /** Returns the record that it passed on. */
    @SuppressWarnings("unchecked") // The binding is that of the class's own snapshot.
    Record restore(Object agent, byte[] json) {
        Record state;
        try {
            state = (Record) PlainJson.decode(binding, json, 0, json.length);
        } catch (InvalidValueException e) {
            throw new StateException(
                    "its snapshot does not fit its record: " + e.getMessage() + ". Undo that change", e);
        }
        try {
            ((Snapshotted<Record>) agent).restore(state);
            return state;
        } catch (RuntimeException e) {
            throw new StateException(
                    "its method restore threw " + e.getClass().getName() + " on its snapshot. Mend that", e);
        }
    }
}
