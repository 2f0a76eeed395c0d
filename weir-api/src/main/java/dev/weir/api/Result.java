package dev.weir.api;

import java.util.Objects;

/** A success or an expected failure, as a value. Use {@link Unit} for a side that carries nothing. */
public sealed interface Result<T, E> {
    /** Returns a success. */
    static <T, E> Result<T, E> ok(T value) {
        return new Ok<>(value);
    }

    /** Returns a success that carries nothing. */
    static <E> Result<Unit, E> ok() {
        return new Ok<>(Unit.VALUE);
    }

    /** Returns a failure. */
    static <T, E> Result<T, E> err(E error) {
        return new Err<>(error);
    }

    /** A success. */
    record Ok<T, E>(T value) implements Result<T, E> {
        public Ok {
            Objects.requireNonNull(value, "value");
        }
    }

    /** A failure. */
    record Err<T, E>(E error) implements Result<T, E> {
        public Err {
            Objects.requireNonNull(error, "error");
        }
    }
}
