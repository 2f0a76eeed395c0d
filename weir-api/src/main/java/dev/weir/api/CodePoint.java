package dev.weir.api;

/** Any one Unicode character, the schema's {@code char}. A Java {@code char} holds only those up to U+FFFF. */
public record CodePoint(int value) implements Comparable<CodePoint> {
    public CodePoint {
        if (!Character.isValidCodePoint(value) || Character.getType(value) == Character.SURROGATE) {
            throw new IllegalArgumentException(value + " is not a character; use 0 to 0x10FFFF, without surrogates");
        }
    }

    @Override
    public int compareTo(CodePoint other) {
        return Integer.compare(value, other.value);
    }

    @Override
    public String toString() {
        return Character.toString(value);
    }
}
