package dev.weir.benchmarks;

/** A server did something that makes the figures worthless. */
final class BenchmarkException extends RuntimeException {
    BenchmarkException(String message) {
        super(message);
    }
}
