package dev.weir.schema;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamWriteConstraints;
import com.fasterxml.jackson.core.json.JsonWriteFeature;
import com.fasterxml.jackson.core.util.ByteArrayBuilder;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import java.io.IOException;
import java.io.UncheckedIOException;
import org.jspecify.annotations.Nullable;

/** The plain JSON encoding, which slots, endpoints and the journal use. Both directions check the value in full. */
public final class PlainJson {
    /** The member that stands for a stream. */
    static final String STREAM = "$stream";

    /** The member that wraps a present option around an absent one, which would otherwise be the same null. */
    static final String SOME = "$some";

    /** The member that stands for NaN or an infinity. */
    static final String FLOAT = "$float";

    static final JsonFactory FACTORY = JsonFactory.builder()
            // The default pool keeps buffers for each thread, and agents have a virtual thread for each task.
            .recyclerPool(JsonRecyclerPools.newConcurrentDequePool())
            .disable(JsonFactory.Feature.CANONICALIZE_FIELD_NAMES)
            .enable(JsonWriteFeature.COMBINE_UNICODE_SURROGATES_IN_UTF8)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Limits.DEPTH_MAX)
                    .maxStringLength(Integer.MAX_VALUE)
                    .build())
            .streamWriteConstraints(StreamWriteConstraints.builder()
                    .maxNestingDepth(Limits.DEPTH_MAX)
                    .build())
            .build();

    private static final int FIRST_BLOCK_BYTES = 64;

    private PlainJson() {}

    /**
     * Reads exactly one value, which has no streams, from UTF-8.
     *
     * @throws InvalidValueException if the bytes are anything else
     */
    public static Object decode(Binding binding, byte[] json, int offset, int length) {
        return decode(binding, json, offset, length, null);
    }

    /** Reads exactly one value from UTF-8, opening each stream in it. */
    public static Object decode(Binding binding, byte[] json, int offset, int length, @Nullable StreamRefs refs) {
        return decode(binding, json, offset, length, refs, PlainReader.Mode.STORED);
    }

    /** Reads a value that was sent to an endpoint or a slot, where a number must be finite. */
    public static Object decodeFinite(Binding binding, byte[] json, int offset, int length) {
        return decode(binding, json, offset, length, null, PlainReader.Mode.FINITE);
    }

    /** Reads a value that another version of the type wrote, skipping the members that its records lack. */
    public static Object decodeSkippingUnknown(Binding binding, byte[] json) {
        return decodeSkippingUnknown(binding, json, 0, json.length, null);
    }

    public static Object decodeSkippingUnknown(
            Binding binding, byte[] json, int offset, int length, @Nullable StreamRefs refs) {
        return decode(binding, json, offset, length, refs, PlainReader.Mode.SKIPPING_UNKNOWN);
    }

    private static Object decode(
            Binding binding, byte[] json, int offset, int length, @Nullable StreamRefs refs, PlainReader.Mode mode) {
        String bare = binding.shape == StringShape.STRING ? BareString.decode(json, offset, length) : null;
        if (bare != null) {
            return bare;
        }
        try (JsonCursor cursor = new JsonCursor(JsonText.of(json, offset, length), 0)) {
            cursor.next();
            Object value = new PlainReader(cursor, refs, mode).read(binding.shape);
            if (cursor.next() != null) {
                throw new InvalidValueException("there is more after the JSON value; send exactly one");
            }
            return value;
        }
    }

    /**
     * Returns an RFC 3339 time as it is written, in UTC.
     *
     * @throws InvalidValueException if the text is not one
     */
    public static String canonicalDatetime(String text) {
        return StringShape.DATETIME.format(StringShape.DATETIME.parse(text));
    }

    /**
     * Writes a value, which has no streams, as one line of UTF-8.
     *
     * @throws InvalidValueException if it does not fit the type
     */
    public static byte[] encode(Binding binding, @Nullable Object value) {
        return encode(binding, value, null);
    }

    /** Writes a value as one line of UTF-8, exporting each stream in it. */
    public static byte[] encode(Binding binding, @Nullable Object value, @Nullable StreamRefs refs) {
        if (binding.shape == StringShape.STRING && value instanceof String text && BareString.suits(text)) {
            return BareString.encode(text);
        }
        // It grows by blocks, so a large value is not copied again and again.
        ByteArrayBuilder bytes = new ByteArrayBuilder(FIRST_BLOCK_BYTES);
        try (JsonGenerator json = FACTORY.createGenerator(bytes)) {
            new PlainWriter(json, refs).write(binding.shape, value);
        } catch (IOException e) {
            throw new UncheckedIOException("Writing to memory failed", e);
        }
        return bytes.toByteArray();
    }
}
