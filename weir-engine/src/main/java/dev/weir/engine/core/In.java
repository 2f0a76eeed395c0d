package dev.weir.engine.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.weir.store.StoreDamagedException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads what {@link Out} wrote. Bytes that it could not have written are reported as damage. */
public final class In {
    private final byte[] bytes;
    private int position;

    public In(byte[] bytes) {
        this(bytes, 0);
    }

    public In(byte[] bytes, int position) {
        this.bytes = bytes;
        this.position = position;
    }

    public static StoreDamagedException damaged(String what) {
        return new StoreDamagedException("Stored data is damaged: " + what + ". Restore the data from a backup.");
    }

    /** Returns all its bytes, read or not. */
    public byte[] all() {
        return bytes;
    }

    public boolean hasMore() {
        return position < bytes.length;
    }

    public int oneByte() {
        if (!hasMore()) {
            throw damaged("a record ends early");
        }
        return bytes[position++] & 0xff;
    }

    public boolean flag() {
        return oneByte() != 0;
    }

    public <E> E choice(E[] values) {
        int index = oneByte();
        if (index >= values.length) {
            throw damaged("a record has an unknown kind");
        }
        return values[index];
    }

    public UUID uuid() {
        return new UUID(fixed(), fixed());
    }

    public long number() {
        long value = 0;
        for (int shift = 0; shift < Long.SIZE; shift += 7) {
            int next = oneByte();
            value |= (long) (next & 0x7f) << shift;
            if (next < 0x80) {
                return value;
            }
        }
        throw damaged("a number does not end");
    }

    /** Reads a count of things that follow and take at least a byte each. */
    public int count() {
        long count = number();
        if (count < 0 || count > bytes.length - position) {
            throw damaged("a length points past its record");
        }
        return (int) count;
    }

    public long fixed() {
        long value = 0;
        for (int i = 0; i < Long.BYTES; i++) {
            value = value << 8 | oneByte();
        }
        return value;
    }

    public int digest() {
        return oneByte() << 24 | oneByte() << 16 | oneByte() << 8 | oneByte();
    }

    public byte[] bytes() {
        int length = count();
        position += length;
        return Arrays.copyOfRange(bytes, position - length, position);
    }

    public String text() {
        return new String(bytes(), UTF_8);
    }

    public <T> @Nullable T optional(Function<In, T> reader) {
        return flag() ? reader.apply(this) : null;
    }

    public <T> List<T> list(Function<In, T> reader) {
        List<T> values = new ArrayList<>();
        for (int left = count(); left > 0; left--) {
            values.add(reader.apply(this));
        }
        return List.copyOf(values);
    }
}
