package dev.weir.engine.stream;

import dev.weir.engine.core.Platform;
import dev.weir.protocol.streams.Runs;

/**
 * Names the {@link Runs} that a partition writes for as long as it is in memory. It counts on from a random number, so it
 * knows its own runs again in a stream that has left memory meanwhile. Guarded by the partition's lock.
 */
final class RunIds {
    private final Platform platform;
    private long first = Runs.NO_RUN;
    private long next = Runs.NO_RUN;

    RunIds(Platform platform) {
        this.platform = platform;
    }

    long next() {
        if (first == Runs.NO_RUN) {
            first = (platform.randomLong() >>> 2) + 1;
            next = first;
        }
        return next++;
    }

    boolean gaveOut(long id) {
        return id >= first && id < next;
    }
}
