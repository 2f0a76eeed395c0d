package dev.weir.api.internal;

/** Gives the value that a secret has now. Thread-safe. */
@FunctionalInterface
public interface SecretSource<T> {
    T current();
}
