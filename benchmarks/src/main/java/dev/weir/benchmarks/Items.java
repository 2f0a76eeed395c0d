package dev.weir.benchmarks;

import static java.nio.charset.StandardCharsets.US_ASCII;

import java.util.SplittableRandom;

/** Makes each item from its place, so that checking needs no record of what was sent. */
final class Items {
    /** The size of an item as a JSON string, quotes included. */
    static final int BYTES = 100;

    private static final byte[] LETTERS =
            "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_".getBytes(US_ASCII);

    private Items() {}

    /** Writes the item as JSON. Its letters are random, so that no store gains much by compressing them. */
    static void write(int lane, long index, byte[] into, int offset) {
        SplittableRandom random = new SplittableRandom((long) lane << 40 | index);
        into[offset] = '"';
        for (int i = 1; i < BYTES - 1; i++) {
            into[offset + i] = LETTERS[random.nextInt() >>> 26];
        }
        into[offset + BYTES - 1] = '"';
    }

    static String text(int lane, long index) {
        byte[] json = new byte[BYTES];
        write(lane, index, json, 0);
        return new String(json, 1, BYTES - 2, US_ASCII);
    }
}
