package agents;

import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/** Text like a model's, made from a writer and an index, so that a reader knows each token beforehand. */
public final class Tokens {
    private static final int BITS = 12;
    public static final int WORDS = 1 << BITS;

    private static final List<String> VOCABULARY =
            IntStream.range(0, WORDS).mapToObj(Tokens::invent).toList();

    private Tokens() {}

    /** Returns the number of a word. Their frequencies fall off as in a language, so they compress about as well. */
    public static int pick(int writer, long index) {
        long random = new SplittableRandom((long) writer << 40 | index).nextLong();
        int bits = 1 + (int) (random >>> 33) % BITS;
        return (int) random & ((1 << bits) - 1);
    }

    public static String word(int number) {
        return VOCABULARY.get(number);
    }

    /** A space and three to seven letters. */
    private static String invent(int number) {
        SplittableRandom random = new SplittableRandom(number);
        StringBuilder word = new StringBuilder(" ");
        for (int left = random.nextInt(3, 8); left > 0; left--) {
            String letters = left % 2 == 0 ? "aeeiou" : "tnshrdlcmwfgypbv";
            word.append(letters.charAt(random.nextInt(letters.length())));
        }
        return word.toString();
    }
}
