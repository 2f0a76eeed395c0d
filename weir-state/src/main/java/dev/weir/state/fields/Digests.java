package dev.weir.state.fields;

import java.lang.reflect.Array;
import java.nio.charset.StandardCharsets;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/** Digests of images that depend on content alone: not on names of classes, widths of numbers or the order of hash tables. */
final class Digests {
    private final IdentityHashMap<Object, Integer> known = new IdentityHashMap<>();

    int of(@Nullable Object image) {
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
        // A node that is met again while it is being visited counts as 1.
        Integer earlier = known.putIfAbsent(node, 1);
        if (earlier != null) {
            return earlier;
        }
        String[] header = Image.header(node);
        int digest = 1;
        if (header[0].equals(Image.OBJECT)) {
            // The simple name tells the cases of a sealed type apart. A blank field counts as none, so one may be
            // added.
            digest = checksum(Names.simple(header[1]));
            for (int i = 1; i < node.length; i++) {
                digest += Image.isBlank(node[i]) ? 0 : mix(checksum(header[i + 1]) + of(node[i]));
            }
        } else {
            Container kind = Containers.tagged(header[0]);
            boolean isScala = header[0].startsWith(ScalaCollections.PREFIX);
            int first = 1 + (kind != null ? kind.settingCount : isScala ? ScalaCollections.settingCount(header[0]) : 0);
            boolean isUnordered = kind != null ? kind.isUnordered : isScala && ScalaCollections.isUnordered(header[0]);
            int step = (kind != null ? kind.family() == Map.class && kind.viewed == null : header[0].endsWith("Map"))
                    ? 2
                    : 1;
            for (int i = first; i < node.length; i += step) {
                int element = step == 1 ? of(node[i]) : mix(31 * of(node[i]) + of(node[i + 1]));
                digest = (isUnordered ? digest : mix(digest)) + element;
            }
        }
        known.put(node, digest);
        return digest;
    }

    private int primitives(Object array) {
        if (array instanceof byte[] bytes) {
            return checksum(bytes);
        }
        int digest = 1;
        for (int i = 0; i < Array.getLength(array); i++) {
            digest = mix(digest) + of(Array.get(array, i));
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
