package dev.weir.api;

/** The type with one value, for a side of a {@link Result} that carries nothing. */
public enum Unit {
    VALUE
}
