package dev.weir.schema.agent;

import dev.weir.schema.Binding;

/**
 * A top-level stream or result of a method, under its canonical name.
 *
 * @param index 1, 3, 5 and so on for inputs; 2, 4, 6 and so on for outputs; 0 for a value
 * @param element the type of a stream's items, or of the value
 */
public record Slot(String name, Kind kind, int index, Binding element) {
    /** Where a slot's content comes from. */
    public enum Kind {
        /** A stream parameter. */
        INPUT,
        /** A stream that is the result, or a field of a result made entirely of streams. */
        OUTPUT,
        /** A result without streams. */
        VALUE
    }
}
