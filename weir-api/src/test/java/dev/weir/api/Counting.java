package dev.weir.api;

import dev.weir.api.internal.Source;

/** A source of 0, 1, 2 and so on below a bound, which shows what its reader did to it. */
final class Counting implements Source<Integer> {
    private final int bound;
    int taken;
    boolean closed;

    Counting(int bound) {
        this.bound = bound;
    }

    AgentStream<Integer> stream() {
        return new AgentStream<>(this);
    }

    @Override
    public Integer next() {
        if (taken == bound) {
            return null;
        }
        if (closed) {
            throw new AssertionError("A closed source was read");
        }
        return taken++;
    }

    @Override
    public void close() {
        closed = true;
    }
}
