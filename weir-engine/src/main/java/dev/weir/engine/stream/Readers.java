package dev.weir.engine.stream;

import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;

/** The readers of one stream. Guarded by the stream's partition. */
final class Readers {
    private final Set<Runnable> waiting = new LinkedHashSet<>();
    private int liveReaders;
    private boolean watched;
    private boolean liveSinceLastLook;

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
        liveSinceLastLook = true;
    }

    boolean hasLive() {
        return liveReaders > 0;
    }

    /**
     * Reports true at an interval while there is a live reader. Once there has been none for a whole interval, it reports
     * false and stops. Reports come outside the lock, on the timers' thread. Does nothing if it is watching already.
     */
    void watch(Partition partition, long intervalMillis, Consumer<Boolean> report) {
        if (watched) {
            return;
        }
        watched = true;
        partition.platform().repeat(intervalMillis, () -> {
            boolean live;
            boolean again;
            synchronized (partition) {
                live = hasLive();
                again = live || liveSinceLastLook;
                watched = again;
                liveSinceLastLook = false;
            }
            if (live || !again) {
                report.accept(live);
            }
            return again && partition.isOpen();
        });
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
