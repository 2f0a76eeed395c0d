package dev.weir.benchmarks.report;

import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/** What the rounds of a measurement gave, in the order in which they ran. */
public record Samples(List<Double> rounds) {
    /** Each round's ratio to the same round of the other. */
    Samples over(Samples other) {
        return new Samples(IntStream.range(0, rounds.size())
                .mapToObj(i -> rounds.get(i) / other.rounds.get(i))
                .toList());
    }

    double lowest() {
        return Collections.min(rounds);
    }

    double highest() {
        return Collections.max(rounds);
    }

    double median() {
        List<Double> sorted = rounds.stream().sorted().toList();
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }
}
