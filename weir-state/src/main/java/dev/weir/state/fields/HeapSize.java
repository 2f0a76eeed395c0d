package dev.weir.state.fields;

import dev.weir.api.Binary;
import java.io.ByteArrayOutputStream;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Collections;
import java.util.Deque;
import java.util.IdentityHashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * An estimate of the heap that an agent's object keeps to itself, from a walk through its fields. It stops at what is
 * injected or constant, and at the JDK's objects that do not give their contents out.
 *
 * @param objects how many the walk has visited, which is what it cost
 */
public record HeapSize(long bytes, long objects) {
    public static final HeapSize NOTHING = new HeapSize(0, 0);

    private static final int HEADER_BYTES = 16;
    private static final int FIELD_BYTES = 6;

    /** A node and a slot in the table, for each element of a set or entry of a map. */
    private static final int ENTRY_BYTES = 40;

    /** Smaller values that hold nothing are counted wherever they are met, which keeps the walk's own set small. */
    private static final int SHARED_BYTES_MIN = 256;

    /** No task of the agent may be running. */
    static HeapSize of(AgentFields fields, Object agent, List<Object> carried) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>(8));
        Deque<Iterator<? extends @Nullable Object>> ahead = new ArrayDeque<>(4);
        ahead.push(List.of(agent).iterator());
        ahead.push(carried.iterator());
        long bytes = 0;
        long objects = 0;
        while (!ahead.isEmpty()) {
            if (!ahead.element().hasNext()) {
                ahead.pop();
                continue;
            }
            Object value = ahead.element().next();
            if (value == null || value instanceof Enum) {
                continue;
            }
            objects++;
            long flatBytes = flatBytes(value);
            if (flatBytes >= 0 && flatBytes < SHARED_BYTES_MIN) {
                bytes += flatBytes;
            } else if (!isShared(fields, agent, value) && seen.add(value)) {
                List<? extends @Nullable Object> parts = flatBytes >= 0 ? List.of() : Reachable.partsOf(value);
                bytes += flatBytes >= 0 ? flatBytes : HEADER_BYTES + parts.size() * bytesPerPart(value);
                ahead.push(parts.iterator());
            }
        }
        return new HeapSize(bytes, objects);
    }

    private static boolean isShared(AgentFields fields, Object agent, Object value) {
        return fields.isInjected(agent, value)
                || Constants.atom(fields.type, value) != null
                || Constants.valueAtom(fields.type, value) != null;
    }

    private static long bytesPerPart(Object value) {
        return value instanceof Set ? ENTRY_BYTES : value instanceof Map ? ENTRY_BYTES / 2 : FIELD_BYTES;
    }

    /** Returns the size of a value that refers to no other, or -1. */
    private static long flatBytes(Object value) {
        long content = switch (value) {
            case String text -> 24 + text.length() * (isLatin1(text) ? 1L : 2L);
            case StringBuilder text -> 24L + text.capacity();
            case StringBuffer text -> 24L + text.capacity();
            case byte[] array -> array.length;
            case boolean[] array -> array.length;
            case char[] array -> 2L * array.length;
            case short[] array -> 2L * array.length;
            case int[] array -> 4L * array.length;
            case float[] array -> 4L * array.length;
            case long[] array -> 8L * array.length;
            case double[] array -> 8L * array.length;
            case Binary binary -> binary.size();
            case ByteBuffer buffer -> buffer.capacity();
            case ByteArrayOutputStream buffer when Forms.isOfJdk(buffer.getClass()) -> buffer.size();
            case BitSet bits -> bits.size() / 8;
            case BigInteger number -> 32 + number.bitLength() / 8;
            case Number _, Boolean _, Character _ when Forms.isOfJdk(value.getClass()) -> 0;
            default -> -1;
        };
        return content < 0 ? -1 : HEADER_BYTES + content;
    }

    /** Looks at a few characters only, since a long text in another script shows that nearly anywhere. */
    private static boolean isLatin1(String text) {
        for (int at = 0; at < text.length(); at += 1 + text.length() / 16) {
            if (text.charAt(at) > 0xFF) {
                return false;
            }
        }
        return true;
    }
}
