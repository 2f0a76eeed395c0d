package dev.weir.engine.peer;

import dev.weir.engine.node.LoadedPartition;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * The calls that a sender has made to an agent before its next one, which must not overtake them. A partition can fail by
 * itself and lose what it has queued, so only that very object may take the next call early. Any other has to wait.
 *
 * @param queuedIn what holds them all in order, perhaps not durably yet
 * @param settled is done once each is durable, or will never be accepted
 */
record Predecessor(@Nullable LoadedPartition queuedIn, CompletableFuture<Boolean> settled) {
    static final Predecessor NONE = new Predecessor(null, CompletableFuture.completedFuture(true));
}
