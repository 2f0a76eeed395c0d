package dev.weir.benchmarks;

import java.util.List;

/** The rates of a workload's rounds, from the lowest to the highest. */
record Rates(List<Double> sorted) {
    Rates {
        sorted = sorted.stream().sorted().toList();
    }

    double lowest() {
        return sorted.getFirst();
    }

    double highest() {
        return sorted.getLast();
    }

    double median() {
        return (sorted.get((sorted.size() - 1) / 2) + sorted.get(sorted.size() / 2)) / 2;
    }

    /** The distance from the lowest to the highest, as a percentage of the median. */
    double spreadPercent() {
        return 100 * (highest() - lowest()) / median();
    }
}
