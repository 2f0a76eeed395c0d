package dev.weir.engine.stream;

import dev.weir.engine.core.Refusal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** The readers of one stream. Guarded by the stream's partition. */
final class Readers {
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private int liveReaders;

    void admitLive(int readersMax) {
        if (liveReaders >= readersMax) {
            throw new Refusal(
                    Refusal.Reason.TOO_MANY,
                    "The stream has its limit of " + readersMax + " live readers. Retry when one has left.");
        }
        liveReaders++;
    }

    void releaseLive() {
        liveReaders--;
    }

    void await(Runnable wake) {
        waiting.add(wake);
    }

    boolean stopWaiting(Runnable wake) {
        return waiting.remove(wake);
    }

    void wakeAll(List<Runnable> callbacks) {
        callbacks.addAll(waiting);
        waiting.clear();
    }
}
