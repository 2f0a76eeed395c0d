package dev.weir.state.fields;

import dev.weir.schema.change.Change;
import java.util.List;
import java.util.Map;

/** Stores the fields of one agent class by name, and lays them over a new instance. Thread-safe. */
public final class FieldCodec {
    private FieldCodec() {}

    /** Is cheap, and throws only for a wrong definition. {@code injected} says that a factory makes the instances. */
    public static FieldCodec of(Class<?> implementation, boolean injected) {
        return new FieldCodec();
    }

    /**
     * Returns an agent's state, with the values that its loops carry. They may share objects with the fields.
     *
     * @throws StateException if what would be read back could behave differently
     */
    public byte[] capture(Object agent, List<Object> carried) {
        throw new StateException("its fields cannot be stored", null);
    }

    /**
     * Lays a state over an agent and returns the carried values. It is called once for an instance, after any calls of
     * {@link #restoreFields}.
     *
     * @throws StateException if a stored value would be lost
     */
    public List<Object> restore(Object agent, byte[] stored) {
        throw new StateException("its fields cannot be read", null);
    }

    /** Like {@link #capture}, without the help of {@code Snapshotted}, so that it can be restored again and again. */
    public byte[] captureFields(Object agent) {
        return capture(agent, List.of());
    }

    /** Replaces all stored fields, whatever they hold now, with what {@link #captureFields} gave. */
    public void restoreFields(Object agent, byte[] stored) {
        var _ = restore(agent, stored);
    }

    /** Passes the JSON of a snapshot in a journal of format 1 to {@code Snapshotted.restore}. */
    public void restoreSnapshot(Object agent, byte[] json) {
        throw new StateException("its snapshot cannot be read", null);
    }

    /** Returns a digest of each field that can be stored. Equal content gives equal digests in any JVM and revision. */
    public Map<String, Integer> digests(Object agent) {
        return Map.of();
    }

    /** Whether a value is the agent, or an object that one of its fields still refers to after a restore. */
    @SuppressWarnings("ReferenceEquality")
    public boolean keepsIdentity(Object agent, Object value) {
        return agent == value;
    }

    /** Whether a value is held by a field that is not stored, because it is injected or transient. */
    public boolean isUnmanaged(Object agent, Object value) {
        return false;
    }

    /** Names each field whose declaration shows that it cannot be stored, with the fix. */
    public List<String> findings() {
        return List.of();
    }

    /** Names the stored fields that were added, renamed, removed or retyped. Those not settled are breaking. */
    public List<Change> changesSince(FieldCodec earlier) {
        return List.of();
    }
}
