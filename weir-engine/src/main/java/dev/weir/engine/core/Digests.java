package dev.weir.engine.core;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.zip.CRC32C;

/** Fingerprints of names and requests. */
public final class Digests {
    private Digests() {}

    public static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError("Every JDK has SHA-256", e);
        }
    }

    /** Returns a quick digest of what was given out at a position. Digests of several positions can be added up. */
    public static int of(long position, byte[] bytes, int offset, int length) {
        CRC32C checksum = new CRC32C();
        checksum.update(bytes, offset, length);
        // A checksum is linear, so two changes could cancel out in a sum unless each is mixed first.
        long mixed = (checksum.getValue() + (position << 32) + length) * 0x9E3779B97F4A7C15L;
        return (int) (((mixed ^ mixed >>> 29) * 0xBF58476D1CE4E5B9L) >>> 32);
    }
}
