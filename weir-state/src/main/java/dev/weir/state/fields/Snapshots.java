package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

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
            return PlainJson.encode(binding, snapshotOf(agent));
        } catch (InvalidValueException e) {
            throw new StateException("its snapshot cannot be stored: " + e.path() + ": " + e.detailForOperator(), e);
        }
    }

    static Record snapshotOf(Object agent) {
        try {
            return ((Snapshotted<?>) agent).snapshot();
        } catch (RuntimeException e) {
            throw new StateException("its method snapshot threw " + e.getClass().getName() + ". Mend that", e);
        }
    }

    Record read(byte[] json) {
        try {
            return (Record) requireNonNull(PlainJson.decode(binding, json, 0, json.length));
        } catch (InvalidValueException e) {
            throw new StateException(
                    "its snapshot does not fit its record: " + e.path() + ": " + e.detailForOperator()
                            + ". Undo that change",
                    e);
        }
    }

    @SuppressWarnings("unchecked") // The binding is that of the class's own snapshot.
    static void restore(Object agent, Record state) {
        try {
            ((Snapshotted<Record>) agent).restore(state);

        } catch (RuntimeException e) {
            throw new StateException(
                    "its method restore threw " + e.getClass().getName() + " on its snapshot. Mend that", e);
        }
    }
}
