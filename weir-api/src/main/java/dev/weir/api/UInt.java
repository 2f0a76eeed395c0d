package dev.weir.api;

/** An integer from 0 to 4,294,967,295, the schema's {@code u32}. */
public record UInt(long value) implements Comparable<UInt> {
    public UInt {
        if (value < 0 || value > 0xFFFF_FFFFL) {
            throw new IllegalArgumentException(value + " is not a u32; use 0 to 4294967295");
        }
    }

    /** Returns the instance for a number from 0 to 4,294,967,295. */
    public static UInt of(long value) {
        return new UInt(value);
    }

    @Override
    public int compareTo(UInt other) {
        return Long.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Long.toString(value);
    }
}
