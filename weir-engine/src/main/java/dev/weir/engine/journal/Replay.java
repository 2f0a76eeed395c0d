package dev.weir.engine.journal;

import dev.weir.engine.core.In;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Partition;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands out the events after a checkpoint, and checks the code's steps against them. Guarded by the partition's lock. */
public final class Replay {
    private static final int LOAD_PAGES = 1024;

    private final Partition partition;
    private final StoredJournal journal;
    private final Deque<Entry> loaded = new ArrayDeque<>();
    /** The run of {@link Entry.Moved} entries that the code is in, for the streams that it has not caught up with. */
    private final Map<StreamRef, Items> owed = new LinkedHashMap<>();

    private int eventsLoaded;
    private long nextPage;
    private long entriesTaken;

    private static final class Items {
        Entry.Moved recorded;
        long count;
        int digest;

        Items(Entry.Moved recorded) {
            this.recorded = recorded;
        }
    }

    public Replay(Partition partition, StoredJournal journal) {
        this.partition = partition;
        this.journal = journal;
        this.nextPage = journal.stretch().isEmpty() ? journal.endPage() : journal.firstPage();
    }

    /** Whether the code has caught up with all that was recorded. */
    public boolean isOver() {
        return nextPage == journal.endPage() && loaded.isEmpty() && owed.isEmpty();
    }

    /** Whether the next event is the last, and the journal ends in the middle of its turn. */
    boolean isAtUnfinishedTurn() {
        return eventsLoaded == 1 && nextPage == journal.endPage() && !(loaded.getLast() instanceof Entry.Idle);
    }

    /** Returns the next event, or null at the end. Its steps are loaded first, so checking them never waits. */
    public Entry.@Nullable Event nextEvent() {
        if (eventsLoaded < 2 && nextPage < journal.endPage()) {
            long first = nextPage;
            throw new NotReady(partition.load(store -> readPages(store, first), this::install));
        }
        if (loaded.isEmpty()) {
            return null;
        }
        eventsLoaded--;
        return switch (next()) {
            case Entry.Erased _ -> throw TrimPoint.erased();
            case Entry.Event event -> event;
            default -> throw In.damaged("the journal of " + journal.owner() + " has a step outside a turn");
        };
    }

    public @Nullable Entry upcoming() {
        return owed.isEmpty() ? loaded.peek() : null;
    }

    /** Checks a step, while the replay is not over, and returns it as it was recorded. */
    @SuppressWarnings("unchecked") // Only a step of the same class is the same step.
    public <S extends Entry.Step> S check(S step) {
        while (loaded.peek() instanceof Entry.Moved recorded) {
            next();
            Items known = owed.putIfAbsent(recorded.stream(), new Items(recorded));
            if (known != null) {
                known.recorded = known.recorded.plus(recorded);
            }
        }
        if (step instanceof Entry.Moved moved && payOff(moved)) {
            return step;
        }
        if (!owed.isEmpty()) {
            Items missing = owed.values().iterator().next();
            throw new Divergence(
                    entriesTaken,
                    new Entry.Moved(missing.recorded.stream(), missing.recorded.count() - missing.count, 0),
                    step);
        }
        Entry recorded = next();
        if (!isSame(recorded, step)) {
            throw new Divergence(entriesTaken, recorded, step);
        }
        if (recorded instanceof Entry.Began then && step instanceof Entry.Began now) {
            requireSame(then.digest(), now.digest(), then);
        }
        return (S) recorded;
    }

    private boolean payOff(Entry.Moved moved) {
        Items items = owed.get(moved.stream());
        if (items == null || items.count + moved.count() > items.recorded.count()) {
            return false;
        }
        items.count += moved.count();
        items.digest += moved.digest();
        if (items.count == items.recorded.count()) {
            owed.remove(moved.stream());
            requireSame(items.recorded.digest(), items.digest, items.recorded);
        }
        return true;
    }

    private void requireSame(int recorded, int attempted, Entry.Step step) {
        if (recorded != attempted && recorded != 0 && attempted != 0) {
            throw new Divergence(entriesTaken, step, null);
        }
    }

    /** What the code was given does not count here: it gets the recorded value. */
    private static boolean isSame(Entry recorded, Entry.Step step) {
        return switch (step) {
            case Entry.Noted noted -> recorded instanceof Entry.Noted then && then.fact() == noted.fact();
            case Entry.Began began ->
                recorded instanceof Entry.Began then
                        && then.operation() == began.operation()
                        && then.kind() == began.kind()
                        && then.hasTarget(began.target());
            default -> recorded.equals(step);
        };
    }

    private Entry next() {
        entriesTaken++;
        return loaded.remove();
    }

    private List<List<Entry>> readPages(Store store, long first) {
        List<byte[]> copy = journal.copy();
        List<JournalPage> pages = copy != null
                ? List.of(JournalPage.of(first, copy.get((int) first)))
                : JournalPage.read(
                        store, journal.owner(), first, (int) Math.min(LOAD_PAGES, journal.endPage() - first));
        if (pages.isEmpty()) {
            throw JournalPage.missing(journal.owner(), first);
        }
        List<List<Entry>> replayed = new ArrayList<>();
        for (JournalPage page : pages) {
            page.requireNumber(journal.owner(), first + replayed.size());
            replayed.add(toReplay(page));
        }
        return replayed;
    }

    private List<Entry> toReplay(JournalPage page) {
        boolean accepted = page.number() < journal.start().acceptedPages();
        List<Entry> entries = new ArrayList<>();
        Map<Format1Digests.Place, Integer> recovered = journal.stretch().digests();
        for (int i = 0; i < page.entries().size(); i++) {
            Entry entry = page.entries().get(i);
            switch (entry) {
                case Entry.Checkpointed _
                when journal.checkpoint() != null && page.number() == journal.firstPage() -> entries.clear();
                case Entry.Audited _
                when page.number() == journal.stretch().auditPage() -> entries.addAll(List.of(entry, new Entry.Idle()));
                case Entry.Remark _ -> {}
                case Entry.Moved e when accepted -> entries.add(new Entry.Moved(e.stream(), e.count(), 0));
                case Entry.Moved e
                when !recovered.isEmpty() ->
                    entries.add(new Entry.Moved(
                            e.stream(),
                            e.count(),
                            recovered.getOrDefault(new Format1Digests.Place(page.number(), i), e.digest())));
                case Entry.Began e
                when accepted -> entries.add(new Entry.Began(e.operation(), e.kind(), e.target(), e.memo(), 0));
                default -> entries.add(entry);
            }
        }
        return entries;
    }

    private void install(List<List<Entry>> pages) {
        nextPage += pages.size();
        for (List<Entry> page : pages) {
            loaded.addAll(page);
            eventsLoaded +=
                    (int) page.stream().filter(Entry.Event.class::isInstance).count();
        }
    }
}
