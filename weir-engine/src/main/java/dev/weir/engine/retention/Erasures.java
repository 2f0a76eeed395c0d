package dev.weir.engine.retention;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.journal.ErasureRequest;
import dev.weir.engine.journal.ErasureWatch;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.Partitions;
import dev.weir.store.Store;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReference;

/** Answers the alarms of {@link ErasureRequest}s. It reads only the store, so it wakes nobody. Thread-safe. */
public final class Erasures {
    private static final Codec<ErasureRequest> REQUEST = new Codec<>(
            (out, request) -> out.bytes(request.key().bytes()), in -> ErasureRequest.of(new Key(in.bytes())));

    private final Partitions partitions;
    private final Eraser eraser;

    /** Makes a request of an agent in any partition. */
    private final PartitionRpc.Procedure<ErasureRequest, Boolean> send;

    public Erasures(Partitions partitions, PartitionRpc rpc, Eraser eraser) {
        this.partitions = partitions;
        this.eraser = eraser;
        this.send = rpc.define(
                "erase",
                REQUEST,
                Codec.FLAG,
                ErasureRequest::owner,
                request -> make(request.owner(), List.of(request)));
    }

    /** Blocks. */
    public CompletableFuture<Boolean> ring(Key key) {
        Owner owner = key.owner();
        LoadedPartition loaded = partitions.of(owner);
        if (key.equals(ErasureWatch.key(owner))) {
            return runWaitingAfter(loaded, key);
        }
        ErasureRequest request = ErasureRequest.of(key);
        return request.equals(ErasureRequest.ofFormat1(owner))
                ? make(owner, Format1Leftovers.of(partitions.store(), owner, loaded.nowMillis()))
                : run(loaded, request);
    }

    private CompletableFuture<Boolean> make(Owner owner, Collection<ErasureRequest> requests) {
        LoadedPartition loaded = partitions.of(owner);
        return loaded.partition().submit(() -> {
            loaded.partition().requireRoomLocked();
            requests.forEach(request -> request.makeLocked(loaded.alarms()));
            return true;
        });
    }

    private CompletableFuture<Boolean> run(LoadedPartition loaded, ErasureRequest request) {
        return eraser.inTurn(request.owner(), () -> new ErasureJob(loaded, request, send).run());
    }

    /** Blocks. */
    private CompletableFuture<Boolean> runWaitingAfter(LoadedPartition loaded, Key agent) {
        AtomicReference<Key> last = new AtomicReference<>(agent);
        return Steps.repeat(loaded.partition(), () -> {
            List<Store.Entry> next = partitions
                    .store()
                    .scan(last.get().next().bytes(), agent.prefixEnd().bytes(), 1, 1);
            if (next.isEmpty()) {
                return null;
            }
            last.set(new Key(next.getFirst().key()));
            return run(loaded, ErasureRequest.of(last.get()));
        });
    }
}
