package dev.weir.engine.retention;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.agent.Lifecycle;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.session.CallKeys;
import dev.weir.engine.stream.ForkReference;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Supplier;

/**
 * One agent's turn in a pass of retention. It reads only the store, so it wakes nobody. Each step first moves the horizon
 * and then deletes, and may be repeated after a crash.
 */
final class RetentionJob {
    private static final int KEYS_PER_COMMIT = 4096;

    private final LoadedPartition loaded;
    private final Partition partition;
    private final Store store;
    private final Eraser eraser;
    private final Owner owner;
    private final long busyMillis;
    private final long cutoffMillis;

    /** Whether a key has to stay for now, and the agent be looked at again. Touched by one step at a time. */
    private boolean awaitsSender;

    /** {@code busyMillis} is when the agent had last got work as the pass came to it. */
    RetentionJob(LoadedPartition loaded, Eraser eraser, Owner owner, long busyMillis, long cutoffMillis) {
        this.loaded = loaded;
        this.partition = loaded.partition();
        this.store = partition.store();
        this.eraser = eraser;
        this.owner = owner;
        this.busyMillis = busyMillis;
        this.cutoffMillis = cutoffMillis;
    }

    /** Blocks, as does every step that {@link #then} runs. */
    CompletableFuture<Boolean> run() {
        return advance(false);
    }

    private <T> CompletableFuture<Boolean> then(Supplier<T> change, Supplier<CompletableFuture<Boolean>> next) {
        return Steps.then(partition, change, next);
    }

    private CompletableFuture<Boolean> advance(boolean hasMoved) {
        TrimPoint trimPoint = TrimPoint.load(store, owner);
        ExpiredRange expired = new ExpiredRange(store, owner, trimPoint, cutoffMillis);
        if (expired.isEmpty()) {
            return hasMoved || expired.isAtEnd()
                    ? forgetKeys(Table.IDEMPOTENCY_KEYS.key(owner).toKey(), trimPoint, expired.isAtEnd())
                    : CompletableFuture.completedFuture(true);
        }
        LongAdder trimmedBytes = new LongAdder();
        Supplier<Boolean> announce = () -> {
            List<Stream> open = loaded.streams().getAll(expired.positions().keySet());
            open.forEach(stream -> trimmedBytes.add(
                    stream.trim(requireNonNull(expired.positions().get(stream.id())))));
            return move(expired.announced());
        };
        return then(announce, () -> {
            Removal removal = expired.removal(store);
            removal.frees(trimmedBytes.sum());
            return then(
                    () -> {
                        removal.writeLocked(partition);
                        return move(expired.completed());
                    },
                    () -> advance(true));
        });
    }

    private boolean move(TrimPoint trimPoint) {
        partition.records().put(TrimPoint.key(owner), TrimPoint.CODEC, trimPoint);
        loaded.streams().retire(owner, trimPoint);
        return true;
    }

    private CompletableFuture<Boolean> forgetKeys(Key from, TrimPoint trimPoint, boolean atEnd) {
        byte[] end = Table.IDEMPOTENCY_KEYS.key(owner).toKey().prefixEnd().bytes();
        List<Store.Entry> keys = store.scan(from.bytes(), end, KEYS_PER_COMMIT, Long.MAX_VALUE);
        if (keys.isEmpty()) {
            return releaseShares(trimPoint, atEnd);
        }
        List<Store.Entry> old = new ArrayList<>();
        for (Store.Entry key : keys) {
            CallKeys.Need need = CallKeys.needOf(key.value(), trimPoint, store);
            awaitsSender |= need == CallKeys.Need.SENDER_UNFINISHED;
            if (need == CallKeys.Need.NONE) {
                old.add(key);
            }
        }
        boolean ofAgents = old.stream().anyMatch(key -> CallKeys.isOfAnAgent(key.value()));
        return then(
                () -> {
                    old.forEach(key -> partition.records().delete(new Key(key.key())));
                    if (ofAgents) {
                        CallKeys.noteRemovalLocked(partition);
                    }
                    return true;
                },
                () -> forgetKeys(new Key(keys.getLast().key()).next(), trimPoint, atEnd));
    }

    /** Removes what was kept only for forks that have gone since. */
    private CompletableFuture<Boolean> releaseShares(TrimPoint trimPoint, boolean atEnd) {
        Removal removal = new Removal(store);
        Set<Long> released = new TreeSet<>();
        AtomicBoolean shared = new AtomicBoolean();
        Scans.forEach(store, Table.FORK_REFERENCES.key(owner).toKey(), entry -> {
            ForkReference share = ForkReference.of(entry.key());
            if (share.isHeld(store)) {
                shared.set(true);
            } else if (trimPoint.covers(share.stream().ref())) {
                removal.key(entry.key());
                released.add(share.stream().ref().invocation());
            }
        });
        released.forEach(call -> removal.calls(owner, call, call, trimPoint));
        return then(
                () -> {
                    removal.writeLocked(partition);
                    return true;
                },
                () -> atEnd && !awaitsSender && !shared.get() && busyMillis <= cutoffMillis
                        ? conclude(trimPoint)
                        : CompletableFuture.completedFuture(true));
    }

    private CompletableFuture<Boolean> conclude(TrimPoint trimPoint) {
        Key scheduled = Table.SCHEDULED_CALLS.key(owner).toKey();
        // An ephemeral agent without streams erases itself, and leaves only its outcome and its key.
        boolean exists = store.get(AgentRecord.key(owner).bytes()) != null;
        boolean spent = busyMillis != CallKeys.ONLY_KEYS_LEFT
                && (trimPoint.spent() || !exists)
                && store.scan(scheduled.bytes(), scheduled.prefixEnd().bytes(), 1, 1)
                        .isEmpty();
        if (spent) {
            return eraser.retire(loaded, owner, this::isUndisturbed);
        }
        return partition.submit(() -> {
            partition.requireRoomLocked();
            // Its erasure may have been on its way to the store.
            if (isUndisturbed() && loaded.agents().exists(owner) == exists) {
                partition.records().delete(Table.AGEING_AGENTS.key(owner).toKey());
            }
            return true;
        });
    }

    private boolean isUndisturbed() {
        return loaded.agents().inMemory(owner) == null
                && !(partition.records().get(Lifecycle.key(owner), Lifecycle.CODEC) instanceof Lifecycle.Ready)
                && Objects.equals(
                        busyMillis,
                        partition.records().get(Table.AGEING_AGENTS.key(owner).toKey(), Codec.NUMBER));
    }
}
