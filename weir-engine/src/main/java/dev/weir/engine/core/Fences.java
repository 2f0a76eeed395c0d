package dev.weir.engine.core;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

/** The owners in one partition that are being erased. Whatever touches one waits. Guarded by the partition's lock. */
public final class Fences {
    private final Map<Owner, CompletableFuture<Boolean>> lifted = new HashMap<>();

    Fences() {}

    /** Throws {@link NotReady} while there is a fence around the owner. */
    public void pass(Owner owner) {
        CompletableFuture<Boolean> fence = lifted.isEmpty() ? null : lifted.get(owner);
        if (fence != null) {
            throw new NotReady(fence);
        }
    }

    public boolean isAround(Owner owner) {
        return lifted.containsKey(owner);
    }

    void pass(Key record) {
        if (!lifted.isEmpty()) {
            pass(record.owner());
        }
    }

    public void raise(Owner owner) {
        lifted.put(owner, new CompletableFuture<>());
    }

    public void lift(Owner owner) {
        CompletableFuture<Boolean> fence = lifted.remove(owner);
        if (fence != null) {
            fence.complete(true);
        }
    }
}
