package dev.weir.state.fields;

import com.fasterxml.jackson.dataformat.cbor.CBORGenerator;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Writes one {@link Image} as {@link Cbor}. */
final class ImageWriter {
    private final CBORGenerator out;
    private final Predicate<Object> isShared;
    private final IdentityHashMap<Object, Integer> numbers = new IdentityHashMap<>(4);
    private final List<@Nullable Object[]> deferred = new ArrayList<>();

    private ImageWriter(CBORGenerator out, Predicate<Object> isShared) {
        this.out = out;
        this.isShared = isShared;
    }

    /** @param isShared whether a node or an array of primitives is in more than one place */
    static byte[] write(@Nullable Object[] root, Predicate<Object> isShared) {
        Output bytes = new Output();
        try (CBORGenerator out = Cbor.FACTORY.createGenerator(bytes)) {
            new ImageWriter(out, isShared).sequence(root);
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot encode a state", e);
        }
        return bytes.toByteArray();
    }

    private void sequence(@Nullable Object[] root) throws IOException {
        out.writeStartArray(root, root.length);
        atom(Image.header(root));
        for (int i = 1; i < root.length; i++) {
            value(root[i], 1);
        }
        out.writeEndArray();
        for (int i = 0; i < deferred.size(); i++) {
            node(deferred.get(i), 0);
        }
    }

    private void node(@Nullable Object[] node, int depth) throws IOException {
        out.writeStartArray(node, node.length);
        for (Object part : node) {
            value(part, depth + 1);
        }
        out.writeEndArray();
    }

    private void atom(String[] atom) throws IOException {
        out.writeTag(Cbor.ATOM);
        out.writeStartArray(atom, atom.length);
        for (String text : atom) {
            text(text);
        }
        out.writeEndArray();
    }

    private void value(@Nullable Object value, int depth) throws IOException {
        if (value == null) {
            out.writeNull();
        } else if (value instanceof String text) {
            text(text);
        } else if (value instanceof Integer number) {
            out.writeNumber(number.intValue());
        } else if (!value.getClass().isArray()) {
            primitive(value);
        } else if (!writesReference(value)) {
            if (value instanceof String[] atom) {
                atom(atom);
            } else if (!(value instanceof Object[] node)) {
                primitives(value);
            } else if (depth < Cbor.NESTING_MAX) {
                node(node, depth);
            } else {
                tagged(Cbor.DEFERRED, node.length);
                deferred.add(node);
            }
        }
    }

    private boolean writesReference(Object array) throws IOException {
        if (!(array instanceof String[]) && !isShared.test(array)) {
            return false;
        }
        Integer number = numbers.get(array);
        if (number != null) {
            tagged(Cbor.SHARED, number);
            return true;
        }
        numbers.put(array, numbers.size());
        out.writeTag(Cbor.SHAREABLE);
        return false;
    }

    private void primitive(Object value) throws IOException {
        switch (value) {
            case Long number -> tagged(Cbor.LONG, number);
            case Boolean flag -> out.writeBoolean(flag);
            case Double number -> out.writeNumber(number.doubleValue());
            case Float number -> out.writeNumber(number.floatValue());
            case Short number -> tagged(Cbor.SHORT, number);
            case Byte number -> tagged(Cbor.BYTE, number);
            default -> tagged(Cbor.CHAR, (Character) value);
        }
    }

    private void primitives(Object array) throws IOException {
        switch (array) {
            case char[] all ->
                packed(Cbor.CHARS, 2L * all.length, to -> to.asCharBuffer().put(all));
            case short[] all ->
                packed(Cbor.SHORTS, 2L * all.length, to -> to.asShortBuffer().put(all));
            case int[] all ->
                packed(Cbor.INTS, 4L * all.length, to -> to.asIntBuffer().put(all));
            case long[] all ->
                packed(Cbor.LONGS, 8L * all.length, to -> to.asLongBuffer().put(all));
            case float[] all ->
                packed(Cbor.FLOATS, 4L * all.length, to -> to.asFloatBuffer().put(all));
            case double[] all ->
                packed(Cbor.DOUBLES, 8L * all.length, to -> to.asDoubleBuffer().put(all));
            case boolean[] all ->
                packed(Cbor.BOOLEANS, all.length, to -> {
                    for (boolean flag : all) {
                        to.put((byte) (flag ? 1 : 0));
                    }
                });
            default -> {
                requireFits(((byte[]) array).length);
                out.writeBinary((byte[]) array);
            }
        }
    }

    private void text(String text) throws IOException {
        requireFits(text.length());
        if (hasLoneSurrogate(text)) {
            packed(Cbor.UTF_16, 2L * text.length(), to -> to.asCharBuffer().put(text));
        } else {
            byte[] utf8 = text.getBytes(StandardCharsets.UTF_8);
            out.writeUTF8String(utf8, 0, utf8.length);
        }
    }

    private static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i)) && Character.isBmpCodePoint(text.codePointAt(i++))) {
                return true;
            }
        }
        return false;
    }

    private void tagged(int tag, long number) throws IOException {
        out.writeTag(tag);
        out.writeNumber(number);
    }

    private void packed(int tag, long size, Consumer<ByteBuffer> fill) throws IOException {
        requireFits(size);
        ByteBuffer buffer = ByteBuffer.allocate((int) size);
        fill.accept(buffer);
        out.writeTag(tag);
        out.writeBinary(buffer.array());
    }

    private static void requireFits(long size) {
        if (size > Cbor.BYTES_MAX) {
            throw new StateException(
                    "its fields take more than " + (Cbor.BYTES_MAX >> 20)
                            + " MiB, which is the most that is stored. Keep less in them, or divide it among several agents",
                    null);
        }
    }

    /** Stops a state that is too large before it fills the memory. */
    private static final class Output extends ByteArrayOutputStream {
        @Override
        public synchronized void write(byte[] bytes, int offset, int length) {
            requireFits((long) count + length);
            super.write(bytes, offset, length);
        }
    }
}
