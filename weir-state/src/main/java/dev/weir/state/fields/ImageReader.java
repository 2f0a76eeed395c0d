package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.dataformat.cbor.CBORParser;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.DoubleBuffer;
import java.nio.FloatBuffer;
import java.nio.IntBuffer;
import java.nio.LongBuffer;
import java.nio.ShortBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads one {@link Image} from {@link Cbor}. */
final class ImageReader {
    private final CBORParser in;
    private final List<Object> shareable = new ArrayList<>();
    private final List<@Nullable Object[]> deferred = new ArrayList<>();

    /** Each element takes a byte at least, so damage cannot make it allocate much more than its input. */
    private int elementsLeft;

    private ImageReader(CBORParser in, int size) {
        this.in = in;
        elementsLeft = size;
    }

    static Object[] read(byte[] bytes) {
        try (CBORParser in = Cbor.FACTORY.createParser(bytes)) {
            return new ImageReader(in, bytes.length).sequence();
        } catch (IOException | RuntimeException e) {
            throw new StateException("its stored fields are damaged. Restore the store from a backup", e);
        }
    }

    private Object[] sequence() throws IOException {
        Object[] root = (Object[]) requireNonNull(value());
        for (int i = 0; i < deferred.size(); i++) {
            require(in.nextToken() == JsonToken.START_ARRAY);
            fill(deferred.get(i));
        }
        require(in.nextToken() == null && Image.header(root).length == root.length + 1);
        return root;
    }

    private @Nullable Object value() throws IOException {
        return switch (in.nextToken()) {
            case VALUE_NULL -> null;
            case VALUE_TRUE -> true;
            case VALUE_FALSE -> false;
            case VALUE_STRING -> in.getText();
            case VALUE_NUMBER_INT -> integer();
            case VALUE_NUMBER_FLOAT ->
                in.getNumberType() == JsonParser.NumberType.FLOAT
                        ? (Object) in.getFloatValue()
                        : (Object) in.getDoubleValue();
            case VALUE_EMBEDDED_OBJECT -> numbered(unpacked(in.getBinaryValue()));
            case START_ARRAY -> {
                int length = counted(in.getParsingContext().getExpectedLength());
                yield fill(numbered(has(Cbor.ATOM) ? new String[length] : new Object[length]));
            }
            default -> throw new IOException("Not a value of an image: " + in.currentToken());
        };
    }

    private Object fill(@Nullable Object[] array) throws IOException {
        for (int i = 0; i < array.length; i++) {
            array[i] = value();
        }
        require(in.nextToken() == JsonToken.END_ARRAY && array[0] != null);
        return array;
    }

    private Object integer() throws IOException {
        if (has(Cbor.DEFERRED)) {
            Object[] node = numbered(new Object[counted(in.getIntValue())]);
            deferred.add(node);
            return node;
        }
        return switch (in.getCurrentTag()) {
            case -1 -> in.getIntValue();
            case Cbor.SHARED -> shareable.get(in.getIntValue());
            case Cbor.LONG -> in.getLongValue();
            case Cbor.SHORT -> in.getShortValue();
            case Cbor.BYTE -> in.getByteValue();
            case Cbor.CHAR -> (char) in.getIntValue();
            default -> throw new IOException("Not a tag of an integer: " + in.getCurrentTag());
        };
    }

    private Object unpacked(byte[] bytes) {
        ByteBuffer from = ByteBuffer.wrap(bytes);
        int size = bytes.length;
        if (has(Cbor.UTF_16)) {
            return from.asCharBuffer().toString();
        } else if (has(Cbor.CHARS)) {
            return CharBuffer.allocate(size / 2).put(from.asCharBuffer()).array();
        } else if (has(Cbor.SHORTS)) {
            return ShortBuffer.allocate(size / 2).put(from.asShortBuffer()).array();
        } else if (has(Cbor.INTS)) {
            return IntBuffer.allocate(size / 4).put(from.asIntBuffer()).array();
        } else if (has(Cbor.LONGS)) {
            return LongBuffer.allocate(size / 8).put(from.asLongBuffer()).array();
        } else if (has(Cbor.FLOATS)) {
            return FloatBuffer.allocate(size / 4).put(from.asFloatBuffer()).array();
        } else if (has(Cbor.DOUBLES)) {
            return DoubleBuffer.allocate(size / 8).put(from.asDoubleBuffer()).array();
        } else if (has(Cbor.BOOLEANS)) {
            boolean[] flags = new boolean[size];
            IntStream.range(0, size).forEach(i -> flags[i] = bytes[i] != 0);
            return flags;
        }
        return bytes;
    }

    private boolean has(int tag) {
        return in.getCurrentTags().contains(tag);
    }

    private <T> T numbered(T value) {
        if (has(Cbor.SHAREABLE)) {
            shareable.add(value);
        }
        return value;
    }

    private int counted(int length) throws IOException {
        require(length > 0 && length <= elementsLeft);
        elementsLeft -= length;
        return length;
    }

    private static void require(boolean isWellFormed) throws IOException {
        if (!isWellFormed) {
            throw new IOException("Not the structure of an image");
        }
    }
}
