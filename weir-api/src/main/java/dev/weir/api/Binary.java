package dev.weir.api;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Immutable bytes with an optional MIME type, the schema's {@code binary}. */
public final class Binary {
    private static final Pattern MIME_TYPE =
            Pattern.compile("[\\w!#$&^.+-]{1,127}/[\\w!#$&^.+-]{1,127}(;[ -~]{1,255})?");

    private final byte[] bytes;
    private final @Nullable String mimeType;

    private Binary(byte[] bytes, @Nullable String mimeType) {
        this.bytes = bytes.clone();
        this.mimeType = mimeType;
    }

    /** Returns a copy of the bytes with no MIME type. */
    public static Binary of(byte[] bytes) {
        return new Binary(bytes, null);
    }

    /** Returns a copy of the bytes with a MIME type such as {@code image/png}. */
    public static Binary of(byte[] bytes, String mimeType) {
        if (!MIME_TYPE.matcher(mimeType).matches()) {
            throw new IllegalArgumentException("a MIME type must have the form type/subtype, such as image/png");
        }
        return new Binary(bytes, mimeType);
    }

    /** Returns a copy of the bytes. */
    public byte[] bytes() {
        return bytes.clone();
    }

    /** Returns a read-only view of the bytes, without copying them. */
    public ByteBuffer asByteBuffer() {
        return ByteBuffer.wrap(bytes).asReadOnlyBuffer();
    }

    /** Returns the number of bytes. */
    public int size() {
        return bytes.length;
    }

    /** Returns the MIME type, if one was given. */
    public Optional<String> mimeType() {
        return Optional.ofNullable(mimeType);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Binary that
                && Arrays.equals(bytes, that.bytes)
                && Objects.equals(mimeType, that.mimeType);
    }

    @Override
    public int hashCode() {
        return 31 * Arrays.hashCode(bytes) + Objects.hashCode(mimeType);
    }

    @Override
    public String toString() {
        return "Binary[" + bytes.length + " bytes" + (mimeType == null ? "" : ", " + mimeType) + "]";
    }
}
