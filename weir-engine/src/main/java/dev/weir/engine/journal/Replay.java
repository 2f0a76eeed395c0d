package dev.weir.engine.journal;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.engine.stream.StreamRef;
import dev.weir.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Hands out a stored journal's events and checks the code's steps against it. Guarded by the partition's lock. */
public final class Replay {
    private static final int LOAD_PAGES = 2048;
    private static final int LOAD_BYTES = 64 * 1024;

    private final Partition partition;
    private final Owner owner;
    private final long endPage;
    private final Deque<Entry> loaded = new ArrayDeque<>();

    /** What is left of the run of {@link Entry.Moved} entries that the code is in. */
    private final Map<StreamRef, Long> owed = new LinkedHashMap<>();

    private int eventsLoaded;
    private long pagesLoaded;
    private boolean allLoaded;
    private long entriesTaken;

    public Replay(Partition partition, Owner owner, long firstPage) {
        this(partition, owner, firstPage, Long.MAX_VALUE);
    }

    /** Stops before a page, as if the journal ended there. */
    public Replay(Partition partition, Owner owner, long firstPage, long endPage) {
        this.endPage = endPage;
        this.pagesLoaded = firstPage;
        this.partition = partition;
        this.owner = owner;
    }

    public static Out pageKey(Owner owner, long page) {
        return Table.JOURNALS.key(owner).fixed(page);
    }

    /** Whether the code has caught up with all that was recorded. */
    public boolean isOver() {
        return allLoaded && loaded.isEmpty() && owed.isEmpty();
    }

    /** The number of pages that the journal has, once the replay is over. */
    public long pages() {
        return pagesLoaded;
    }

    /** The number of the last entry that was taken, from 1. */
    public long position() {
        return entriesTaken;
    }

    /** Returns the next event, or null at the end. Its steps are loaded first, so checking them never waits. */
    public Entry.@Nullable Event nextEvent() {
        if (eventsLoaded < 2 && !allLoaded) {
            long first = pagesLoaded;
            throw new NotReady(partition.load(store -> readPages(store, first), this::install));
        }
        if (loaded.isEmpty()) {
            return null;
        }
        eventsLoaded--;
        if (next() instanceof Entry.Event event) {
            return event;
        }
        throw In.damaged("the journal of " + owner + " has a step outside a turn");
    }

    public Entry.@Nullable Noted upcomingNote() {
        return owed.isEmpty() && loaded.peek() instanceof Entry.Noted note ? note : null;
    }

    /** Checks a step, while the replay is not over, and returns it as it was recorded. */
    @SuppressWarnings("unchecked") // Only a step of the same class is the same step.
    public <S extends Entry.Step> S check(S step) {
        while (loaded.peek() instanceof Entry.Moved(StreamRef stream, long count)) {
            next();
            owed.merge(stream, count, Long::sum);
        }
        if (step instanceof Entry.Moved(StreamRef stream, long count) && owed.getOrDefault(stream, 0L) >= count) {
            owed.compute(stream, (_, left) -> left == null || left == count ? null : left - count);
            return step;
        }
        if (!owed.isEmpty()) {
            Map.Entry<StreamRef, Long> missing = owed.entrySet().iterator().next();
            throw new Divergence(entriesTaken, new Entry.Moved(missing.getKey(), missing.getValue()), step);
        }
        Entry recorded = next();
        if (!isSame(recorded, step)) {
            throw new Divergence(entriesTaken, recorded, step);
        }
        return (S) recorded;
    }

    /** Kinds and targets count, and values do not. */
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
        List<List<Entry>> pages = new ArrayList<>();
        byte[] end = pageKey(owner, endPage).toArray();
        for (Store.Entry stored : store.scan(pageKey(owner, first).toArray(), end, LOAD_PAGES, LOAD_BYTES)) {
            if (Key.trailingNumber(stored.key()) != first + pages.size()) {
                throw In.damaged("the journal of " + owner + " lacks page " + (first + pages.size()));
            }
            pages.add(JournalPage.of(stored).entries().stream()
                    .filter(entry -> !(entry instanceof Entry.Remark))
                    .toList());
        }
        return pages;
    }

    private void install(List<List<Entry>> pages) {
        allLoaded = pages.isEmpty();
        pagesLoaded += pages.size();
        for (List<Entry> page : pages) {
            loaded.addAll(page);
            eventsLoaded +=
                    (int) page.stream().filter(Entry.Event.class::isInstance).count();
        }
    }
}
