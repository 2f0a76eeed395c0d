package dev.weir.api;

/** An integer from 0 to 65,535, the schema's {@code u16}. */
public record UShort(int value) implements Comparable<UShort> {
    public UShort {
        if (value < 0 || value > 0xFFFF) {
            throw new IllegalArgumentException(value + " is not a u16; use 0 to 65535");
        }
    }

    /** Returns the instance for a number from 0 to 65,535. */
    public static UShort of(int value) {
        return new UShort(value);
    }

    @Override
    public int compareTo(UShort other) {
        return Integer.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Integer.toString(value);
    }
}
