package dev.weir.engine.core;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A key of the store. */
public final class Key implements Comparable<Key> {
    private final byte[] bytes;
    private final int hash;

    public Key(byte[] bytes) {
        this.bytes = bytes;
        this.hash = Arrays.hashCode(bytes);
    }

    public byte[] bytes() {
        return bytes;
    }

    /** Returns the owner of a key that starts with one. */
    public Owner owner() {
        return Owner.read(new In(bytes, Table.PREFIX_BYTES));
    }

    /** Returns the first key that sorts after this one. */
    public Key next() {
        return new Key(Arrays.copyOf(bytes, bytes.length + 1));
    }

    /** Returns the first key after all that start with this one. Its table's letter keeps it from overflowing. */
    public Key prefixEnd() {
        int last = bytes.length - 1;
        while (bytes[last] == (byte) 0xff) {
            last--;
        }
        byte[] end = Arrays.copyOf(bytes, last + 1);
        end[last]++;
        return new Key(end);
    }

    /** Returns the number that a stored key ends with. */
    public static long trailingNumber(byte[] key) {
        return new In(key, key.length - Long.BYTES).fixed();
    }

    @Override
    public int compareTo(Key other) {
        return Arrays.compareUnsigned(bytes, other.bytes);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Key that && Arrays.equals(bytes, that.bytes);
    }

    @Override
    public int hashCode() {
        return hash;
    }
}
