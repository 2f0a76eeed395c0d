package dev.weir.engine;

import java.util.stream.LongStream;

/**
 * The seeds of the simulations. They count up from {@code -Dweir.seed}. {@code -Dweir.seeds} says how many there are, and
 * {@code -Dweir.thorough} how many of them also get the tests that take seconds.
 */
final class Seeds {
    private Seeds() {}

    static LongStream all(int byDefault) {
        Long first = Long.getLong("weir.seed");
        return LongStream.iterate(first == null ? 1 : first, seed -> seed + 1)
                .limit(Long.getLong("weir.seeds", first == null ? byDefault : 1));
    }

    static LongStream thorough(int byDefault) {
        return all(byDefault).limit(Long.getLong("weir.thorough", Long.MAX_VALUE));
    }

    static AssertionError failure(long seed, String circumstances, Throwable cause) {
        return new AssertionError("To repeat this failure: ./check seed " + seed + ". It came " + circumstances, cause);
    }
}
