package dev.weir.engine.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** Writes the fields of a stored record; {@link In} reads them back in the same order. */
public final class Out {
    private byte[] bytes = new byte[64];
    private int size;

    public Out oneByte(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
        return this;
    }

    public Out flag(boolean value) {
        return oneByte(value ? 1 : 0);
    }

    /** Writes a constant of an enum whose order never changes. */
    @SuppressWarnings("EnumOrdinal")
    public Out choice(Enum<?> value) {
        return oneByte(value.ordinal());
    }

    public Out uuid(UUID value) {
        return fixed(value.getMostSignificantBits()).fixed(value.getLeastSignificantBits());
    }

    /** Writes seven bits a byte, so that small numbers are short. */
    public Out number(long value) {
        long rest = value;
        for (; (rest & ~0x7fL) != 0; rest >>>= 7) {
            oneByte((int) (rest & 0x7f) | 0x80);
        }
        return oneByte((int) rest);
    }

    /** Writes eight bytes, most significant first, so that keys sort by the number. */
    public Out fixed(long value) {
        reserve(Long.BYTES);
        for (int shift = 56; shift >= 0; shift -= 8) {
            bytes[size++] = (byte) (value >>> shift);
        }
        return this;
    }

    /** Writes a number whose bits are all equally likely. */
    public Out digest(int value) {
        return oneByte(value >>> 24).oneByte(value >>> 16).oneByte(value >>> 8).oneByte(value);
    }

    public Out bytes(byte[] value) {
        number(value.length);
        reserve(value.length);
        System.arraycopy(value, 0, bytes, size, value.length);
        size += value.length;
        return this;
    }

    public Out text(String value) {
        return bytes(value.getBytes(UTF_8));
    }

    public <T> Out optional(@Nullable T value, BiConsumer<Out, T> writer) {
        flag(value != null);
        if (value != null) {
            writer.accept(this, value);
        }
        return this;
    }

    public <T> Out list(List<T> values, BiConsumer<Out, T> writer) {
        number(values.size());
        values.forEach(value -> writer.accept(this, value));
        return this;
    }

    public int size() {
        return size;
    }

    public byte[] toArray() {
        return Arrays.copyOf(bytes, size);
    }

    public Key toKey() {
        return new Key(toArray());
    }

    private void reserve(int count) {
        if (size + count > bytes.length) {
            bytes = Arrays.copyOf(bytes, Math.max(size + count, bytes.length * 2));
        }
    }
}
