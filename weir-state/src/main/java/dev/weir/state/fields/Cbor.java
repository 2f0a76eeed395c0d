package dev.weir.state.fields;

import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.util.JsonRecyclerPools;
import com.fasterxml.jackson.dataformat.cbor.CBORFactory;

/**
 * The stored format of an {@link Image}: a sequence of CBOR items (RFC 8949), of which the first is the root. A node is an
 * array. Untagged integers are {@code int}s, and untagged byte strings are {@code byte[]}.
 */
final class Cbor {
    /** The most that a state may take. It is one value in the store, and is in memory several times while it is read. */
    static final int BYTES_MAX = 64 << 20;

    /** Nodes that lie deeper are {@link #DEFERRED}, so that neither writing nor reading needs much stack. */
    static final int NESTING_MAX = 64;

    // Weir's own tags, from those that take one byte.
    static final int LONG = 6;
    static final int SHORT = 7;
    static final int BYTE = 8;
    static final int CHAR = 9;

    /** On an array of text strings. */
    static final int ATOM = 10;

    /** On the length of a node whose array follows as an item of the sequence. They follow in the order of these tags. */
    static final int DEFERRED = 11;

    /** On the UTF-16 of a string with a lone surrogate, which a text string cannot hold. */
    static final int UTF_16 = 12;

    /** On a byte for each element. */
    static final int BOOLEANS = 13;

    // The registered tags for a value that may be referred to again, and for a reference by its number.
    static final int SHAREABLE = 28;
    static final int SHARED = 29;

    // The big-endian typed arrays of RFC 8746.
    static final int CHARS = 65;
    static final int SHORTS = 73;
    static final int INTS = 74;
    static final int LONGS = 75;
    static final int FLOATS = 81;
    static final int DOUBLES = 82;

    /** The default pool keeps buffers for each thread, which a short-lived thread would use only once. */
    static final CBORFactory FACTORY = CBORFactory.builder()
            .recyclerPool(
                    JsonRecyclerPools.newBoundedPool(2 * Runtime.getRuntime().availableProcessors()))
            .streamReadConstraints(
                    StreamReadConstraints.builder().maxStringLength(BYTES_MAX).build())
            .build();

    private Cbor() {}
}
