package dev.weir.api.internal;

import static java.util.Objects.requireNonNull;

/** The value that a fold carries from one item to the next, where a checkpoint can read and replace it. */
public final class Carried {
    private Object value;

    public Carried(Object initial) {
        value = checked(initial);
    }

    public Object get() {
        return value;
    }

    public void set(Object next) {
        value = checked(next);
    }

    private static Object checked(Object value) {
        return requireNonNull(value, "A fold cannot carry null; use Optional for a missing value");
    }
}
