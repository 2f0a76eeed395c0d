package dev.weir.engine.execution;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;

/**
 * A stretch of an agent's life on one revision, from one point of its journal. An era begins only when no task is alive,
 * so every invocation lies within one.
 *
 * @param afterInvocation the last invocation before it
 * @param firstPage where a replay starts: at a snapshot, or at the journal's beginning
 */
public record ReplayStart(long afterInvocation, long revision, long firstPage) {

    /** That of an agent which has none stored. */
    public static final ReplayStart FIRST = new ReplayStart(0, 0, 0);

    /** Blocks. */
    public static ReplayStart latest(Store store, Owner owner) {
        return ofInvocation(store, owner, Long.MAX_VALUE);
    }

    /** Blocks. */
    public static ReplayStart ofInvocation(Store store, Owner owner, long invocation) {
        byte[] end = Table.ERAS.key(owner).toKey().prefixEnd().bytes();
        for (Store.Entry stored : store.scan(key(owner, invocation - 1), end, 1, Long.MAX_VALUE)) {
            In in = new In(stored.value());
            return new ReplayStart(Long.MAX_VALUE - Key.trailingNumber(stored.key()), in.number(), in.number());
        }
        return FIRST;
    }

    /** The newest era sorts first, since the store scans only forwards. */
    private static byte[] key(Owner owner, long afterInvocation) {
        return Table.ERAS.key(owner).fixed(Long.MAX_VALUE - afterInvocation).toArray();
    }

    /** Returns where the eras that began before an invocation was over start. */
    public static Key firstKeyBefore(Owner owner, long invocation) {
        return new Key(key(owner, invocation - 1));
    }

    public ReplayStart onRevision(long other) {
        return new ReplayStart(afterInvocation, other, firstPage);
    }

    public void storeLocked(Partition partition, Owner owner) {
        partition.writeLocked(
                0,
                batch -> batch.put(
                        key(owner, afterInvocation),
                        new Out().number(revision).number(firstPage).toArray()));
    }

    public void deleteLocked(Partition partition, Owner owner) {
        partition.writeLocked(0, batch -> batch.delete(key(owner, afterInvocation)));
    }
}
