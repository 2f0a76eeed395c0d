package dev.weir.schema;

import dev.weir.api.Binary;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link Binary} and its restrictions. */
final class BinaryShape extends Shape {
    private final List<String> mimeTypes;
    private final Bounds length;

    BinaryShape(List<String> mimeTypes, Bounds length) {
        super(Kind.BINARY, Binary.class);
        this.mimeTypes = mimeTypes;
        this.length = length;
    }

    Binary create(byte[] bytes, @Nullable String mimeType) {
        try {
            return check(mimeType == null ? Binary.of(bytes) : Binary.of(bytes, mimeType));
        } catch (IllegalArgumentException e) {
            throw InvalidValueException.thrownBy("not a binary", e);
        }
    }

    Binary check(Binary value) {
        length.checkLength(value.size(), "bytes");
        value.mimeType().ifPresent(mimeType -> StringShape.checkAllowed("MIME type", mimeType, mimeTypes));
        return value;
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.BinaryType(mimeTypes, length.minLength(), length.maxLength());
    }
}
