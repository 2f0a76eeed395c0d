package dev.weir.state.fields;

import java.lang.reflect.Array;
import java.lang.reflect.Modifier;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Digests of images that depend on content alone: not on names of classes, widths of numbers or the order of hash tables. */
final class Digests {
    /** Stands for a node from which a cycle can be reached. */
    private static final int CYCLIC = 1;

    private final IdentityHashMap<Object, Integer> known = new IdentityHashMap<>();
    private final Recursion recursion = new Recursion();

    /** The sum of the digests of such nodes, each taken without the others, so that it is the same wherever a walk enters. */
    private int cyclicSum;

    private boolean reachesCycle;

    private Digests() {}

    static int of(@Nullable Object image) {
        Digests digests = new Digests();
        int digest = digests.value(image);
        return digest + digests.cyclicSum;
    }

    static boolean leavesOut(Member member, @Nullable Object value) {
        return Modifier.isVolatile(member.field().getModifiers()) || (value != null && isForThreads(value));
    }

    /** Whether an object is made to be changed by several threads, as those of effects may do. */
    static boolean isForThreads(Object value) {
        if (value instanceof Enum) {
            return false;
        }
        Class<?> type =
                Form.of(value.getClass()) instanceof Container kind && kind.isSubclass() ? kind.type : value.getClass();
        return type.getName().startsWith("java.util.concurrent.")
                || type.getName().startsWith("java.util.Collections$Synchronized")
                || value instanceof StringBuffer
                || value instanceof Random;
    }

    private int value(@Nullable Object image) {
        return mix(
                switch (image) {
                    case null -> 0;
                    case Float number -> Double.hashCode(number);
                    case Double number -> number.hashCode();
                    case Number number -> Long.hashCode(number.longValue() * 0x9E3779B97F4A7C15L);
                    case String text -> checksum(text);
                    case String[] atom ->
                        checksum(atom[atom.length - 1].equals("MODULE$") ? atom[1] : atom[atom.length - 1]);
                    case Object[] node -> node(node);
                    default -> image.getClass().isArray() ? primitives(image) : image.hashCode();
                });
    }

    private int node(@Nullable Object[] node) {
        // A node that is met while it is being visited is part of a cycle.
        Integer earlier = known.putIfAbsent(node, CYCLIC);
        if (earlier != null) {
            reachesCycle |= earlier == CYCLIC;
            return earlier;
        }
        boolean outer = reachesCycle;
        reachesCycle = false;
        int digest = recursion.descend(() -> parts(node));
        if (reachesCycle) {
            cyclicSum += mix(digest);
            return CYCLIC;
        }
        reachesCycle = outer;
        digest = digest == CYCLIC ? ~CYCLIC : digest;
        known.put(node, digest);
        return digest;
    }

    private int parts(@Nullable Object[] node) {
        String[] header = Image.header(node);
        int digest = 1;
        if (header[0].equals(Image.OBJECT)) {
            // The simple name tells the cases of a sealed type apart. A blank field counts as none, so one may be
            // added.
            digest = checksum(Names.simple(header[1]));
            for (int i = 1; i < node.length; i++) {
                digest += Image.isBlank(node[i]) ? 0 : mix(checksum(header[i + 1]) + value(node[i]));
            }
        } else {
            Container kind = Containers.tagged(header[0]);
            boolean isScala = header[0].startsWith(ScalaCollections.PREFIX);

            boolean isUnordered = kind != null
                    ? kind.isUnordered || kind.type == PriorityQueue.class
                    : isScala && ScalaCollections.isUnordered(header[0]);
            int step = (kind != null ? kind.family() == Map.class && kind.viewed == null : header[0].endsWith("Map"))
                    ? 2
                    : 1;
            for (int i = Image.firstPart(node); i < node.length; i += step) {
                int element = step == 1 ? value(node[i]) : mix(31 * value(node[i]) + value(node[i + 1]));
                digest = (isUnordered ? digest : mix(digest)) + element;
            }
        }
        return digest;
    }

    private int primitives(Object array) {
        if (array instanceof byte[] bytes) {
            return checksum(bytes);
        }
        int digest = 1;
        for (int i = 0; i < Array.getLength(array); i++) {
            digest = mix(digest) + value(Array.get(array, i));
        }
        return digest;
    }

    private static int checksum(String text) {
        return checksum(text.getBytes(StandardCharsets.UTF_8));
    }

    private static int checksum(byte[] bytes) {
        CRC32C crc = new CRC32C();
        crc.update(bytes);
        return (int) crc.getValue();
    }

    /** The finalizer of MurmurHash3, after an offset that keeps zero from staying zero. */
    private static int mix(int value) {
        int mixed = value + 0x9E3779B9;
        mixed = (mixed ^ (mixed >>> 16)) * 0x85EBCA6B;
        mixed = (mixed ^ (mixed >>> 13)) * 0xC2B2AE35;
        return mixed ^ (mixed >>> 16);
    }
}
