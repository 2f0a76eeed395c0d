package dev.weir.engine.fork;

import dev.weir.engine.core.NotReady;
import dev.weir.engine.execution.Execution;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.PageWriter;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.stream.StreamRef;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.LongSupplier;

/**
 * Notes the last moment of a fork's replay at which every task was at a rest point, and what followed. The origin may have
 * no checkpoint there, as in the middle of a batch of items. A second replay can then be stopped at that moment to take one.
 * Guarded by the partition's lock.
 */
final class RestWatch {
    /** Beyond this, the copy is no better off than with the stretch after the origin's checkpoint. */
    private static final int ENTRIES_MAX = 100_000;

    private final long stopAt;
    private final CompletableFuture<Boolean> stopped = new CompletableFuture<>();
    private final List<Entry> sinceRest = new ArrayList<>();
    private BooleanSupplier isAtRest = () -> false;
    private long entries;
    private long lastRest = -1;

    /** {@code stopAt} is what {@link #lastRest} gave after the first replay, or -1 for that one. */
    RestWatch(long stopAt) {
        this.stopAt = stopAt;
    }

    void watch(Execution execution) {
        isAtRest = execution::isAtRest;
    }

    void record(Entry entry) {
        entries++;
        if (lastRest >= 0) {
            sinceRest.add(entry);
            if (sinceRest.size() > ENTRIES_MAX) {
                lastRest = -1;
                sinceRest.clear();
            }
        }
    }

    /** Is called between two turns, and before each read. */
    void check() {
        if ((stopAt < 0 || stopAt == entries) && isAtRest.getAsBoolean()) {
            if (stopAt >= 0) {
                stopped.complete(true);
                throw NotReady.forGood();
            }
            lastRest = entries;
            sinceRest.clear();
        }
    }

    /** Completes, under the lock, when the second replay stands still. */
    CompletableFuture<Boolean> stopped() {
        return stopped;
    }

    /** Returns how many entries there had been by then, or -1. */
    long lastRest() {
        return lastRest;
    }

    /** Returns the journal of a copy that starts with the checkpoint of that moment. */
    List<byte[]> journalAfter(Checkpoint checkpoint, LongSupplier nowMillis) {
        PageWriter page = new PageWriter(nowMillis);
        page.add(new Entry.Checkpointed(null));
        for (OpenCall call : checkpoint.calls()) {
            for (PortState port : call.ports()) {
                if (port instanceof PortState.Output output && output.producer() == PortState.Producer.RUNNING) {
                    page.add(new Entry.Resumed(new StreamRef(call.number(), port.index())));
                }
            }
        }
        sinceRest.forEach(page::add);
        return List.of(page.finish().bytes());
    }
}
