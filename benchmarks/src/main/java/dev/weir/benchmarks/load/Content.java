package dev.weir.benchmarks.load;

import static java.nio.charset.StandardCharsets.US_ASCII;

import agents.Tokens;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** The kinds of JSON values that are appended. Each value follows from its writer and its index. */
public enum Content {
    /** Strings of 100 bytes. */
    ITEMS,
    /** Strings of a few letters. */
    TOKENS,
    /** Objects of about 100 bytes. */
    RECORDS;

    static final int BYTES_MAX = 128;

    private static final byte[][] WORDS = IntStream.range(0, Tokens.WORDS)
            .mapToObj(number -> ('"' + Tokens.word(number) + '"').getBytes(US_ASCII))
            .toArray(byte[][]::new);

    private static final byte[] RECORD = """
            {"id":1#######,"user":{"id":1####,"active":true},"at":[1#.####,-2#.####],"tags":["new"],"text":""".getBytes(US_ASCII);

    private static final int[] DIGITS =
            IntStream.range(0, RECORD.length).filter(at -> RECORD[at] == '#').toArray();

    /** Writes the value to the start of {@code into}, and returns its length. */
    int write(int writer, long index, byte[] into) {
        return switch (this) {
            case ITEMS -> {
                Items.write(writer, index, into);
                yield Items.BYTES;
            }
            case TOKENS -> writeToken(writer, index, into, 0);
            case RECORDS -> writeRecord(writer, index, into);
        };
    }

    private static int writeToken(int writer, long index, byte[] into, int from) {
        byte[] word = WORDS[Tokens.pick(writer, index)];
        System.arraycopy(word, 0, into, from, word.length);
        return from + word.length;
    }

    private static int writeRecord(int writer, long index, byte[] into) {
        System.arraycopy(RECORD, 0, into, 0, RECORD.length);
        long random = new SplittableRandom((long) writer << 40 | index).nextLong();
        for (int at : DIGITS) {
            // No fraction ends in a zero, which a server would be free to drop.
            into[at] = (byte) ('1' + (random & 7));
            random = Long.rotateRight(random, 3);
        }
        int end = writeToken(writer, index, into, RECORD.length);
        into[end] = '}';
        return end + 1;
    }
}
