package dev.weir.engine.node;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Hold;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Partition;
import dev.weir.store.StoreException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Takes the {@link Hold} off a store, for all of its nodes. Thread-safe. */
public final class StoreRelease {
    private static final Logger LOG = LoggerFactory.getLogger(StoreRelease.class);
    private static final Key MARK = new Key(Hold.MARK.key());
    private static final long POLL_MILLIS = 500;

    private final Partitions partitions;
    private final Hold hold;
    private final PartitionRpc.Procedure<Boolean, Boolean> unmark;
    private final AtomicBoolean polling = new AtomicBoolean();

    public StoreRelease(Partitions partitions, PartitionRpc rpc) {
        this.partitions = partitions;
        this.hold = partitions.wakes().hold();
        this.unmark = rpc.define("release-store", Codec.FLAG, Codec.FLAG, _ -> MARK.owner(), _ -> unmark());
    }

    public boolean isHeld() {
        return hold.isOn();
    }

    /** Gives whether the store was held. */
    public CompletableFuture<Boolean> release() {
        return unmark.ask(true).thenApply(wasHeld -> {
            hold.lift();
            return wasHeld;
        });
    }

    private CompletableFuture<Boolean> unmark() {
        Partition partition = partitions.of(MARK.owner()).partition();
        return partition.submit(() -> {
            boolean wasHeld = partition.records().get(MARK, Codec.MARK) != null;
            if (wasHeld) {
                partition.requireRoomLocked();
                partition.records().delete(MARK);
            }
            return wasHeld;
        });
    }

    /** Watches for a release through another node, or by a commit that seemed to fail. */
    public void watch() {
        if (hold.isOn()) {
            partitions.platform().repeat(POLL_MILLIS, () -> {
                if (!polling.getAndSet(true)) {
                    partitions.platform().runInBackground(this::poll);
                }
                return hold.isOn() && !partitions.isClosed();
            });
        }
    }

    private void poll() {
        try {
            if (!partitions.isClosed() && !Hold.isMarked(partitions.store())) {
                hold.lift();
            }
        } catch (StoreException e) {
            LOG.debug("The hold could not be read, which is tried again", e);
        } finally {
            polling.set(false);
        }
    }
}
