package dev.weir.api;

import java.math.BigInteger;

/**
 * An integer from 0 to 2<sup>64</sup>-1, the schema's {@code u64}.
 *
 * @param bits the 64 bits, which as a {@code long} are negative from 2<sup>63</sup> up
 */
public record ULong(long bits) implements Comparable<ULong> {
    /** Returns the instance for a number that is not negative. */
    public static ULong of(long value) {
        if (value < 0) {
            throw new IllegalArgumentException(value + " is not a u64; use 0 or more, or new ULong(bits) for raw bits");
        }
        return new ULong(value);
    }

    /** Returns the instance for decimal digits. */
    public static ULong parse(String digits) {
        return new ULong(Long.parseUnsignedLong(digits));
    }

    /** Returns the number. */
    public BigInteger toBigInteger() {
        return new BigInteger(toString());
    }

    @Override
    public int compareTo(ULong other) {
        return Long.compareUnsigned(bits, other.bits);
    }

    @Override
    public String toString() {
        return Long.toUnsignedString(bits);
    }
}
