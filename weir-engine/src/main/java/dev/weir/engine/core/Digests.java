package dev.weir.engine.core;

import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;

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
}
