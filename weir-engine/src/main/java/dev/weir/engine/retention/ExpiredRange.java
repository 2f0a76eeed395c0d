package dev.weir.engine.retention;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.ReplayStart;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.Replay;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.HashSet;
import java.util.List;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;

/** What a stretch of a journal that is old enough lets go of. Reading the same pages again gives the same. It blocks. */
final class ExpiredRange {
    private final Owner owner;
    private final Set<Long> unfinished;
    private final NavigableSet<Long> finished = new TreeSet<>();
    private final long firstPage;
    private long nextPage;
    private long lastCall;
    private long lastCallUnreplayed;
    private long lastOperation;
    private boolean spent;
    private long snapshotPage = -1;
    private long snapshotBytes;
    private final boolean atEnd;

    /** Reads on from a horizon, as far as one scan goes and no further than the pages written by {@code cutoffMillis}. */
    ExpiredRange(Store store, Owner owner, TrimPoint from, long cutoffMillis) {
        this.owner = owner;
        unfinished = new HashSet<>(from.unfinished());
        firstPage = from.nextPage();
        nextPage = firstPage;
        lastCall = from.lastCall();
        lastCallUnreplayed = from.lastCallUnreplayed();
        lastOperation = from.lastOperation();
        spent = from.spent();
        List<JournalPage> first = JournalPage.read(store, owner, firstPage, 1);
        atEnd = first.isEmpty();
        if (!atEnd && first.getFirst().atMillis() <= cutoffMillis) {
            JournalPage.read(store, owner, firstPage, Integer.MAX_VALUE).stream()
                    .takeWhile(page -> page.atMillis() <= cutoffMillis)
                    .forEachOrdered(this::take);
        }
    }

    private void take(JournalPage page) {
        nextPage = page.number() + 1;
        for (Entry entry : page.entries()) {
            spent = entry instanceof Entry.Spent || (spent && !(entry instanceof Entry.Invoked));
            switch (entry) {
                case Entry.Invoked call
                when call.invocation() > lastCall -> {
                    lastCall = call.invocation();
                    unfinished.add(lastCall);
                }
                case Entry.Done(long call) -> {
                    unfinished.remove(call);
                    finished.add(call);
                }
                case Entry.Snapshot snapshot -> {
                    unfinished.removeIf(call -> call <= snapshot.lastInvocation());
                    lastCall = Math.max(lastCall, snapshot.lastInvocation());
                    lastCallUnreplayed = Math.max(lastCallUnreplayed, snapshot.lastInvocation());
                    lastOperation = Math.max(lastOperation, snapshot.lastOperation());
                    snapshotPage = page.number();
                    snapshotBytes += snapshot.state().length;
                }
                default -> {}
            }
        }
    }

    boolean isEmpty() {
        return nextPage == firstPage;
    }

    /** Whether the journal has no page left, old or new. */
    boolean isAtEnd() {
        return atEnd;
    }

    /** Returns the horizon that readers meet while the removal is yet to be done. */
    TrimPoint announced() {
        return new TrimPoint(firstPage, lastCall, Set.copyOf(unfinished), lastCallUnreplayed, lastOperation, spent);
    }

    TrimPoint completed() {
        return announced().at(nextPage);
    }

    /** The announced horizon has to be durable, so that no fork can take a share that this misses. */
    Removal removal(Store store) {
        Removal removal = new Removal(store);
        TrimPoint trimPoint = announced();
        if (snapshotPage >= 0) {
            removal.range(
                    Replay.pageKey(owner, 0).toKey(),
                    Replay.pageKey(owner, snapshotPage).toKey());
            removal.frees(snapshotBytes);
            removal.range(
                    ReplayStart.firstKeyBefore(owner, lastCallUnreplayed),
                    Table.ERAS.key(owner).toKey().prefixEnd());
            removal.calls(owner, 1, lastCallUnreplayed, trimPoint);
            if (lastOperation > 0) {
                removal.calls(owner, -lastOperation, -1, trimPoint);
            }
        }
        for (Long first = finished.higher(snapshotPage >= 0 ? lastCallUnreplayed : 0); first != null; ) {
            long last = first;
            while (finished.contains(last + 1)) {
                last++;
            }
            removal.calls(owner, first, last, trimPoint);
            first = finished.higher(last);
        }
        return removal;
    }
}
