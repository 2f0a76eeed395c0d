package dev.weir.engine.journal;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A page of an agent's journal from which a replay can start, and the revision that replays what follows.
 *
 * @param lastInvocation the last call that had started by then
 * @param hasCheckpoint whether a whole checkpoint is stored with it, which stands where that page has its own. If not,
 *     the page is the journal's first, or has a snapshot of format 1
 * @param acceptedPages the digests before this page are not compared, since an operator has accepted a difference
 * @param provisional if given, the next whole checkpoint may replace this one
 */
public record ReplayStart(
        long page,
        long revision,
        long lastInvocation,
        boolean hasCheckpoint,
        long acceptedPages,
        @Nullable Provisional provisional) {
    /**
     * @param work the steps since the last checkpoint that is kept
     * @param code the digest of the classes that took them. Other code could not replay them for a fork
     */
    public record Provisional(long work, int code) {}

    public ReplayStart(long page, long revision, long lastInvocation, boolean hasCheckpoint, long acceptedPages) {
        this(page, revision, lastInvocation, hasCheckpoint, acceptedPages, null);
    }

    /** That of an agent which has none stored. */
    public static final ReplayStart FIRST = new ReplayStart(0, 0, 0, false, 0);

    /** Blocks. */
    public static ReplayStart latest(Store store, Owner owner) {
        ReplayStart found = before(store, owner, Long.MAX_VALUE / 2);
        return found != null ? found : ofFormat1(store, owner, Long.MAX_VALUE);
    }

    /** Returns those that format 2 has stored, the latest first. Blocks. */
    public static List<ReplayStart> all(Store store, Owner owner) {
        List<ReplayStart> starts = new ArrayList<>();
        Scans.forEach(store, Table.REPLAY_STARTS.key(owner).toKey(), stored -> starts.add(decode(stored)));
        return starts;
    }

    /** Returns the last that format 2 has stored before a page, if any. Blocks. */
    public static @Nullable ReplayStart before(Store store, Owner owner, long endPage) {
        byte[] end = Table.REPLAY_STARTS.key(owner).toKey().prefixEnd().bytes();
        List<Store.Entry> found = endPage == 0
                ? List.of()
                : store.scan(key(owner, endPage - 1, true).bytes(), end, 1, Long.MAX_VALUE);
        return found.isEmpty() ? null : decode(found.getFirst());
    }

    /** Returns the last start before a call, in either format. Blocks. */
    public static ReplayStart beforeCall(Store store, Owner owner, long invocation) {
        ReplayStart start = before(store, owner, Long.MAX_VALUE / 2);
        while (start != null && start.lastInvocation >= invocation) {
            start = before(store, owner, start.page);
        }
        return start != null ? start : ofFormat1(store, owner, invocation);
    }

    /** Returns the last start before a call as format 1 has it, where they lie only between calls. Blocks. */
    public static ReplayStart ofFormat1(Store store, Owner owner, long invocation) {
        byte[] end = Table.FORMAT_1_STARTS.key(owner).toKey().prefixEnd().bytes();
        for (Store.Entry stored : store.scan(format1Key(owner, invocation).bytes(), end, 1, Long.MAX_VALUE)) {
            In in = new In(stored.value());
            long revision = in.number();
            return new ReplayStart(in.number(), revision, Long.MAX_VALUE - Key.trailingNumber(stored.key()), false, 0);
        }
        return FIRST;
    }

    /** Returns the key from which on the starts of format 1 lie before a call. */
    public static Key format1Key(Owner owner, long invocation) {
        return Table.FORMAT_1_STARTS
                .key(owner)
                .fixed(Long.MAX_VALUE - (invocation - 1))
                .toKey();
    }

    /** The latest sorts first, since the store scans only forwards. */
    public static Key key(Owner owner, long page, boolean hasCheckpoint) {
        return Table.REPLAY_STARTS
                .key(owner)
                .fixed(Long.MAX_VALUE - 2 * page - (hasCheckpoint ? 1 : 0))
                .toKey();
    }

    public static Key checkpointKey(Owner owner, long page) {
        return Table.CHECKPOINTS.key(owner).fixed(page).toKey();
    }

    private static ReplayStart decode(Store.Entry stored) {
        In in = new In(stored.value());
        long place = Long.MAX_VALUE - Key.trailingNumber(stored.key());
        return new ReplayStart(
                place / 2,
                in.number(),
                in.number(),
                place % 2 == 1,
                in.number(),
                in.optional(i -> new Provisional(i.number(), i.digest())));
    }

    /** Returns null if it has none, or has been removed since it was read. Blocks. */
    public @Nullable Checkpoint checkpoint(Store store, Owner owner) {
        byte[] stored = hasCheckpoint ? store.get(checkpointKey(owner, page).bytes()) : null;
        return stored == null ? null : Checkpoint.CODEC.decode(stored);
    }

    /** Adds it to a commit, with its checkpoint if it has one. */
    public void write(Batch batch, Owner owner, @Nullable Checkpoint whole) {
        batch.put(
                key(owner, page, hasCheckpoint).bytes(),
                new Out()
                        .number(revision)
                        .number(lastInvocation)
                        .number(acceptedPages)
                        .optional(
                                provisional,
                                (out, given) -> out.number(given.work).digest(given.code))
                        .toArray());
        if (whole != null) {
            batch.put(checkpointKey(owner, page).bytes(), Checkpoint.CODEC.encode(whole));
        }
    }

    public void storeLocked(Partition partition, Owner owner, @Nullable Checkpoint whole) {
        partition.writeLocked(whole == null ? 0 : whole.sizeBytes(), batch -> write(batch, owner, whole));
    }

    static void deleteCheckpoint(Batch batch, Owner owner, long page) {
        batch.delete(key(owner, page, true).bytes())
                .delete(checkpointKey(owner, page).bytes());
    }
}
