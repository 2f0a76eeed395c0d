package dev.weir.engine.retention;

import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Table;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;

/** What a stretch of a journal that is old enough lets go of. Reading the same pages again gives the same. It blocks. */
final class ExpiredRange {
    private final Owner owner;
    private final Set<Long> unfinished;
    private final NavigableSet<Long> finished = new TreeSet<>();
    /** How far the code had got in each stream of the calls that are open in the last checkpoint here. */
    private final Map<StreamId, Long> positions = new LinkedHashMap<>();

    private final long fromPage;
    private final boolean atEnd;
    private long nextPage;
    private long lastCall;
    private long lastCallUnreplayed;
    private long lastOperation;
    private boolean spent;
    private long firstPage;
    private Set<Long> open;
    private boolean hasCheckpoint;
    private long journalBytes;

    /** Reads on from a trim point, as far as one scan goes and no further than the pages written by {@code cutoffMillis}. */
    ExpiredRange(Store store, Owner owner, TrimPoint from, long cutoffMillis) {
        this.owner = owner;
        unfinished = new HashSet<>(from.unfinished());
        fromPage = from.nextPage();
        nextPage = fromPage;
        lastCall = from.lastCall();
        lastCallUnreplayed = from.lastCallUnreplayed();
        lastOperation = from.lastOperation();
        spent = from.spent();
        firstPage = from.firstPage();
        open = from.open();
        List<JournalPage> first = JournalPage.read(store, owner, fromPage, 1);
        atEnd = first.isEmpty();
        if (!atEnd && first.getFirst().atMillis() <= cutoffMillis) {
            JournalPage.read(store, owner, fromPage, Integer.MAX_VALUE).stream()
                    .takeWhile(page -> page.atMillis() <= cutoffMillis)
                    .forEachOrdered(this::take);
            ReplayStart start = ReplayStart.before(store, owner, nextPage);
            Checkpoint checkpoint = start != null && start.page() >= Math.max(fromPage, firstPage)
                    ? start.checkpoint(store, owner)
                    : null;
            if (start != null && checkpoint != null) {
                take(checkpoint, start.page());
            }
        }
    }

    private void take(JournalPage page) {
        nextPage = page.number() + 1;
        journalBytes += page.sizeBytes();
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
                case Entry.Snapshot snapshot ->
                    trimBefore(page.number(), snapshot.lastInvocation(), snapshot.lastOperation(), Set.of());
                default -> {}
            }
        }
    }

    private void take(Checkpoint checkpoint, long page) {
        trimBefore(
                page,
                checkpoint.lastInvocation(),
                checkpoint.lastOperation(),
                checkpoint.calls().stream().map(OpenCall::number).collect(Collectors.toSet()));
        for (OpenCall call : checkpoint.calls()) {
            for (PortState port : call.ports()) {
                if (port.index() > 0 && port.position() > 0) {
                    positions.put(new StreamId(owner, new StreamRef(call.number(), port.index())), port.position());
                }
            }
        }
    }

    private void trimBefore(long page, long lastInvocation, long operations, Set<Long> stillOpen) {
        // A crash can lose the remark that a call is done.
        unfinished.removeIf(call -> call <= lastInvocation && !stillOpen.contains(call));
        // A fork's journal lacks the start of the calls that it inherited.
        stillOpen.stream().filter(call -> !finished.contains(call)).forEach(unfinished::add);
        lastCall = Math.max(lastCall, lastInvocation);
        lastCallUnreplayed = Math.max(lastCallUnreplayed, lastInvocation);
        lastOperation = Math.max(lastOperation, operations);
        firstPage = page;
        open = stillOpen;
        hasCheckpoint = true;
    }

    boolean isEmpty() {
        return nextPage == fromPage;
    }

    /** Whether the journal has no page left, old or new. */
    boolean isAtEnd() {
        return atEnd;
    }

    /** Returns the streams of open calls whose old items go, each with the position of the first that stays. */
    Map<StreamId, Long> positions() {
        return positions;
    }

    /** Returns the trim point that readers meet while the removal is yet to be done. */
    TrimPoint announced() {
        return new TrimPoint(
                fromPage, lastCall, Set.copyOf(unfinished), lastCallUnreplayed, lastOperation, spent, firstPage, open);
    }

    TrimPoint completed() {
        return announced().at(nextPage);
    }

    /** The announced trim point has to be durable, so that no fork can take a reference that this misses. */
    Removal removal(Store store) {
        Removal removal = new Removal(store);
        TrimPoint trimPoint = announced();
        removal.frees(journalBytes);
        if (hasCheckpoint) {
            removal.range(JournalPage.key(owner, 0), JournalPage.key(owner, firstPage));
            removal.range(ReplayStart.checkpointKey(owner, 0), ReplayStart.checkpointKey(owner, firstPage));
            removal.range(
                    ReplayStart.key(owner, firstPage, false).next(),
                    Table.REPLAY_STARTS.key(owner).toKey().prefixEnd());
            removal.range(
                    ReplayStart.format1Key(owner, Math.max(1, lastCallUnreplayed)),
                    Table.FORMAT_1_STARTS.key(owner).toKey().prefixEnd());
            long first = 1;
            for (long kept : new TreeSet<>(open)) {
                removal.calls(owner, first, kept - 1, trimPoint);
                first = kept + 1;
            }
            removal.calls(owner, first, lastCallUnreplayed, trimPoint);
            removal.calls(owner, -lastOperation, -1, trimPoint);
            positions.forEach(removal::itemsBefore);
            finished.removeIf(call -> call <= lastCallUnreplayed && !open.contains(call));
        }
        for (Long first = finished.higher(0L); first != null; ) {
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
