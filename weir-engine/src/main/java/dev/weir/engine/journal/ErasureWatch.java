package dev.weir.engine.journal;

import dev.weir.engine.core.Alarms;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import java.util.List;

/** What an agent in memory does for the erasure of its items. Guarded by the partition's lock. */
public final class ErasureWatch {
    /** A request that no checkpoint satisfies is looked at again after each, but no more often than this. */
    private static final long DELAY_MILLIS = 500;

    private final Partition partition;
    private final Alarms alarms;
    private final Owner owner;
    private Wishes wishes = Wishes.NONE;

    /**
     * @param awaitsCheckpoint whether a request waits for the next one
     * @param keptPage the provisional checkpoints up to this page stay, since forks can no longer replay what came before
     */
    public record Wishes(boolean awaitsCheckpoint, long keptPage) {
        public static final Wishes NONE = new Wishes(false, -1);

        /** Blocks. */
        public static Wishes load(Store store, Owner owner) {
            Key own = key(owner);
            List<Store.Entry> stored = store.scan(own.bytes(), own.prefixEnd().bytes(), 2, Long.MAX_VALUE);
            if (stored.isEmpty() || !own.equals(new Key(stored.getFirst().key()))) {
                return new Wishes(!stored.isEmpty(), -1);
            }
            return new Wishes(
                    stored.size() > 1, Codec.NUMBER.decode(stored.getFirst().value()));
        }
    }

    public ErasureWatch(Partition partition, Alarms alarms, Owner owner) {
        this.partition = partition;
        this.alarms = alarms;
        this.owner = owner;
    }

    /** Has the kept page, and is followed by the agent's requests that wait. Its alarm stands for all of those. */
    public static Key key(Owner owner) {
        return Table.ERASURES.key(owner).toKey();
    }

    public void add(Wishes more) {
        wishes = new Wishes(wishes.awaitsCheckpoint || more.awaitsCheckpoint, Math.max(wishes.keptPage, more.keptPage));
    }

    /** Is called in the commit of each checkpoint. */
    public void checkpointed() {
        if (wishes.awaitsCheckpoint) {
            wishes = new Wishes(false, wishes.keptPage);
            alarms.set(partition.platform().nowMillis() + DELAY_MILLIS, key(owner));
        }
    }

    boolean keeps(long page) {
        return page <= wishes.keptPage;
    }
}
