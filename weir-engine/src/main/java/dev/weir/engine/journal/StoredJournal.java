package dev.weir.engine.journal;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Owner;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * An agent's checkpoint, and where the stretch of its journal lies that a replay has to go through after that.
 *
 * @param start the stored start that was read from
 * @param checkpoint whole, or null if the stretch begins with {@code start}
 * @param firstPage the page of the checkpoint, or else that of the start
 * @param sizeBytes of the pages from the start on
 * @param copy the pages of a journal that is not stored, or null
 */
public record StoredJournal(
        Owner owner,
        ReplayStart start,
        @Nullable Checkpoint checkpoint,
        long firstPage,
        long endPage,
        Stretch stretch,
        long sizeBytes,
        @Nullable List<byte[]> copy) {
    /**
     * What follows the checkpoint.
     *
     * @param auditPage that of the last {@link Entry.Audited}, or -1
     * @param isAudited whether no turn follows that
     * @param digests those that were worked out for entries of format 1
     */
    public record Stretch(
            boolean isEmpty, long auditPage, boolean isAudited, Map<Format1Digests.Place, Integer> digests) {
        static final Stretch EMPTY = new Stretch(true, -1, true);
        static final Stretch UNAUDITED = new Stretch(false, -1, false);

        Stretch(boolean isEmpty, long auditPage, boolean isAudited) {
            this(isEmpty, auditPage, isAudited, Map.of());
        }
    }

    /** Returns that of an agent which has done nothing. */
    public static StoredJournal empty(Owner owner, ReplayStart start) {
        return new StoredJournal(owner, start, null, 0, 0, Stretch.EMPTY, 0, null);
    }

    /** Returns one that is in memory. With a checkpoint, the first page has to have its entry. */
    public static StoredJournal of(Owner owner, @Nullable Checkpoint checkpoint, List<byte[]> pages) {
        return new StoredJournal(owner, ReplayStart.FIRST, checkpoint, 0, pages.size(), Stretch.UNAUDITED, 0, pages);
    }

    /** Reads the latest checkpoint. Blocks. */
    public static StoredJournal load(Store store, Owner owner) {
        while (true) {
            ReplayStart start = ReplayStart.latest(store, owner);
            Checkpoint whole = start.checkpoint(store, owner);
            if (whole != null || !start.hasCheckpoint()) {
                return new Scan(owner, start, whole, Long.MAX_VALUE, _ -> false).through(store, Long.MAX_VALUE);
            }
            // A running agent may have replaced it meanwhile.
            if (start.equals(ReplayStart.latest(store, owner))) {
                throw In.damaged("agent " + owner + " lacks its checkpoint");
            }
        }
    }

    /**
     * Reads the last checkpoint at which a call had not started, or was open and passes a test. The test holds up to some
     * point of the call, and never after. The stretch ends with the next start. Returns null for a copy that begins after that point. Blocks.
     */
    public static @Nullable StoredJournal loadBefore(
            Store store, Owner owner, long invocation, Predicate<OpenCall> isEarly, boolean isCopy) {
        Function<ReplayStart, @Nullable Scan> probe = start -> {
            Checkpoint whole = start.checkpoint(store, owner);
            OpenCall call = whole == null ? null : whole.call(invocation);
            boolean early = start.lastInvocation() < invocation || (call != null && isEarly.test(call));
            return early && (whole != null || !start.hasCheckpoint())
                    ? new Scan(owner, start, whole, invocation, isEarly)
                    : null;
        };
        Scan found = probe.apply(ReplayStart.latest(store, owner));
        if (found != null) {
            return found.through(store, Long.MAX_VALUE);
        }
        List<ReplayStart> starts = ReplayStart.all(store, owner);
        int low = 0;
        for (int high = starts.size(); low < high; ) {
            int middle = (low + high) >>> 1;
            Scan early = probe.apply(starts.get(middle));
            if (early == null) {
                low = middle + 1;
            } else {
                found = early;
                high = middle;
            }
        }
        if (found == null) {
            ReplayStart first = ReplayStart.ofFormat1(store, owner, invocation);
            TrimPoint trimmed = TrimPoint.load(store, owner);
            if (isCopy
                    && !starts.isEmpty()
                    && starts.getLast().page() == 0
                    && starts.getLast().hasCheckpoint()) {
                return null;
            }
            if (first.page() < trimmed.firstPage() || first.lastInvocation() < trimmed.lastCallUnreplayed()) {
                throw TrimPoint.passed();
            }
            found = new Scan(owner, first, null, invocation, isEarly);
        }
        return found.through(
                store, low == 0 ? Long.MAX_VALUE : starts.get(low - 1).page() + 1);
    }

    /** Returns the start that stands for this checkpoint and stretch on a revision. */
    public ReplayStart startOn(long revision) {
        return new ReplayStart(
                firstPage,
                revision,
                checkpoint == null
                        ? start.lastInvocation()
                        : Math.max(start.lastInvocation(), checkpoint.lastInvocation()),
                checkpoint != null,
                start.acceptedPages());
    }

    /** Returns the same stretch after another form of its checkpoint. */
    public StoredJournal from(@Nullable Checkpoint other) {
        return new StoredJournal(owner, start, other, firstPage, endPage, stretch, sizeBytes, copy);
    }

    /** Returns a checkpoint with nothing after it. */
    public StoredJournal only(@Nullable Checkpoint other) {
        return new StoredJournal(owner, start, other, endPage, endPage, Stretch.EMPTY, 0, null);
    }

    public StoredJournal withoutAudit() {
        return with(stretch.isEmpty ? stretch : Stretch.UNAUDITED);
    }

    StoredJournal with(Map<Format1Digests.Place, Integer> digests) {
        return with(new Stretch(stretch.isEmpty, stretch.auditPage, stretch.isAudited, digests));
    }

    private StoredJournal with(Stretch other) {
        return new StoredJournal(owner, start, checkpoint, firstPage, endPage, other, sizeBytes, copy);
    }

    /** Returns the same, with none of its digests compared. */
    public StoredJournal accepted() {
        ReplayStart lenient =
                new ReplayStart(start.page(), start.revision(), start.lastInvocation(), start.hasCheckpoint(), endPage);
        return new StoredJournal(
                owner,
                lenient,
                checkpoint,
                firstPage,
                endPage,
                stretch.isEmpty ? stretch : Stretch.UNAUDITED,
                sizeBytes,
                copy);
    }

    /** Adds up the checkpoints after a start, for as long as they are early enough. */
    private static final class Scan {
        private final Owner owner;
        private final ReplayStart start;
        private final long invocation;
        private final Predicate<OpenCall> isEarly;
        private final CheckpointMerger merger = new CheckpointMerger();
        private Stretch stretch = Stretch.EMPTY;
        private long firstPage;
        private boolean merging = true;

        Scan(Owner owner, ReplayStart start, @Nullable Checkpoint whole, long invocation, Predicate<OpenCall> isEarly) {
            this.owner = owner;
            this.start = start;
            this.invocation = invocation;
            this.isEarly = isEarly;
            this.firstPage = start.page();
            if (whole != null) {
                merger.add(whole);
            }
        }

        StoredJournal through(Store store, long endPage) {
            long next = start.page();
            long sizeBytes = 0;
            for (List<JournalPage> pages = JournalPage.read(store, owner, next, Integer.MAX_VALUE);
                    !pages.isEmpty() && next < endPage;
                    pages = JournalPage.read(store, owner, next, Integer.MAX_VALUE)) {
                for (JournalPage page : pages.subList(0, (int) Math.min(pages.size(), endPage - next))) {
                    page.requireNumber(owner, next++);
                    sizeBytes += page.sizeBytes();
                    page.entries().forEach(entry -> take(entry, page.number()));
                }
            }
            if (start.hasCheckpoint() && next == start.page()) {
                throw JournalPage.missing(owner, next);
            }
            return new StoredJournal(owner, start, merger.sum(true), firstPage, next, stretch, sizeBytes, null);
        }

        private void take(Entry entry, long page) {
            switch (entry) {
                case Entry.Checkpointed _ when start.hasCheckpoint() && page == start.page() -> stretch = Stretch.EMPTY;
                case Entry.Checkpointed(Checkpoint changes) -> {
                    merging = merging && changes != null && isEarly(changes);
                    if (merging) {
                        merger.add(requireNonNull(changes));
                        firstPage = page;
                        stretch = Stretch.EMPTY;
                    }
                }
                case Entry.Audited _
                when page >= start.acceptedPages() -> stretch = new Stretch(stretch.isEmpty, page, true);
                case Entry.Remark _ -> {}
                default -> stretch = stretch.isAudited ? new Stretch(false, stretch.auditPage, false) : stretch;
            }
        }

        private boolean isEarly(Checkpoint changes) {
            if (changes.lastInvocation() < invocation) {
                return true;
            }
            OpenCall call = merger.callAfter(changes, invocation);
            return call != null && isEarly.test(call);
        }
    }
}
