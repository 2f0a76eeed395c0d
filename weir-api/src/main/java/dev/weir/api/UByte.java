package dev.weir.api;

import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** An integer from 0 to 255, the schema's {@code u8}. There are only 256 instances, so making one allocates nothing. */
public final class UByte implements Comparable<UByte> {
    private static final UByte[] ALL =
            IntStream.range(0, 256).mapToObj(UByte::new).toArray(UByte[]::new);

    private final int value;

    private UByte(int value) {
        this.value = value;
    }

    /** Returns the instance for a number from 0 to 255. */
    public static UByte of(int value) {
        if (value < 0 || value > 255) {
            throw new IllegalArgumentException(value + " is not a u8; use 0 to 255");
        }
        return ALL[value];
    }

    /** Returns the number, from 0 to 255. */
    public int value() {
        return value;
    }

    @Override
    public int compareTo(UByte other) {
        return Integer.compare(value, other.value);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof UByte that && value == that.value;
    }

    @Override
    public int hashCode() {
        return value;
    }

    @Override
    public String toString() {
        return Integer.toString(value);
    }
}
