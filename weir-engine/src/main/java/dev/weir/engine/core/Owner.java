package dev.weir.engine.core;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.HexFormat;

/** The 128-bit name under which the records of an agent or a plain stream are stored. Its first byte is its partition. */
public record Owner(long high, long low) {
    /** Derives an owner from a name. */
    public static Owner named(String name) {
        ByteBuffer digest = ByteBuffer.wrap(Digests.sha256(name.getBytes(UTF_8)));
        return new Owner(digest.getLong(), digest.getLong());
    }

    public static void write(Out out, Owner owner) {
        out.fixed(owner.high).fixed(owner.low);
    }

    public static Owner read(In in) {
        return new Owner(in.fixed(), in.fixed());
    }

    /** Returns an owner in the same partition, made of the given bits otherwise. */
    public Owner sibling(long otherHigh, long otherLow) {
        return new Owner((high & 0xffL << 56) | (otherHigh >>> 8), otherLow);
    }

    public int partition() {
        return (int) (high >>> 56);
    }

    @Override
    public String toString() {
        return HexFormat.of().toHexDigits(high) + HexFormat.of().toHexDigits(low);
    }
}
