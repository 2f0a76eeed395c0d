package dev.weir.api;

/**
 * Implemented by an agent's class that has a field which Weir cannot store. The record takes the place of the fields that
 * {@link #restore} assigns or fills. Weir stores the other fields itself, as it does for every agent, and takes no
 * checkpoint while one of those cannot be stored.
 *
 * @param <S> a record without streams, of at most 16 MiB as JSON
 */
public interface Snapshotted<S extends Record> {

    /** Returns the state. It changes nothing, and cannot use {@link Durable}. */
    S snapshot();

    /** Takes on a state, right after the constructor. */
    void restore(S state);
}
