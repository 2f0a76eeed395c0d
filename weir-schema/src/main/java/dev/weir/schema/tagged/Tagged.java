package dev.weir.schema.tagged;

import dev.weir.schema.SchemaGraph;
import org.jspecify.annotations.Nullable;

/**
 * Transcodes between tagged and plain JSON. Both directions check kinds, shapes, arity, cases, the range of each width,
 * canonical forms, union rules and the limits below. Restrictions and repeated map keys are left to {@code PlainJson}.
 *
 * <p>Depth counts values, not brackets: the root is at depth 1, and each field, element, key, payload or content of an
 * option is one deeper. A map keeps the order of its entries, which is part of its value.
 */
public final class Tagged {
    public static final int DEPTH_MAX = 64;
    public static final int ELEMENTS_MAX = 100_000;

    /** The most that a value may be charged, by the protocol's count of its decoded bytes. */
    public static final int CHARGE_BYTES_MAX = 16 << 20;

    public static final int JSON_BYTES_MAX = 32 << 20;
    public static final int TOKEN_BYTES_MAX = 8192;

    private Tagged() {}

    /**
     * Returns the plain JSON of a tagged value. Equal values give equal bytes.
     *
     * @param streams null to refuse any stream
     * @throws TaggedException if the bytes are not exactly one value of the graph's root type
     */
    public static byte[] toPlain(SchemaGraph graph, byte[] tagged, @Nullable StreamImport streams) {
        try (JsonInput in = JsonInput.open(tagged, 0, tagged.length)) {
            return new ToPlain(graph, new JsonOutput(tagged.length / 4), streams).run(in);
        }
    }

    /**
     * Returns the canonical tagged JSON of a plain value. A MIME type loses its parameters, which the protocol forbids.
     *
     * @param streams null to refuse any stream
     * @throws TaggedException if the bytes are not exactly one value of the graph's root type
     */
    public static byte[] fromPlain(
            SchemaGraph graph, byte[] plain, int offset, int length, @Nullable StreamExport streams) {
        return fromPlain(graph, plain, offset, length, streams, false);
    }

    /** Like {@link #fromPlain}, for a value that later code may have written: members that a record lacks are left out. */
    public static byte[] fromPlainSkippingUnknown(
            SchemaGraph graph, byte[] plain, int offset, int length, @Nullable StreamExport streams) {
        return fromPlain(graph, plain, offset, length, streams, true);
    }

    private static byte[] fromPlain(
            SchemaGraph graph,
            byte[] plain,
            int offset,
            int length,
            @Nullable StreamExport streams,
            boolean skipsUnknown) {
        try (JsonInput in = JsonInput.openPlain(plain, offset, length)) {
            return new FromPlain(graph, new JsonOutput(length + 128L), streams, skipsUnknown).run(in);
        }
    }
}
