package dev.weir.engine.session;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.operation.SentCall;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * The stored keys under which calls have run. That of another agent's call is needed until its sender has finished the
 * call. A message that comes later still is refused by {@link #whileUnfinished}, so it does not matter that the key is gone.
 */
public final class CallKeys {
    /** In place of the time at which an agent last got work: retention has only its keys to look at. */
    public static final long ONLY_KEYS_LEFT = 0;

    private static final Codec<Earlier> EARLIER = new Codec<>(
            (out, call) -> out.number(call.invocation()).bytes(call.request()).optional(call.sent(), SentCall::write),
            in -> new Earlier(in.number(), in.bytes(), in.hasMore() ? in.optional(SentCall::read) : null));

    /** The call that ran under a key, with a digest of its method and arguments if it came from outside. */
    private record Earlier(
            long invocation, byte[] request, @Nullable SentCall sent) {}

    /** Why a stored key is there. */
    public enum Need {
        NONE,
        /** A call from outside may be retried for as long as its outcome is kept. */
        OUTCOME_KEPT,
        SENDER_UNFINISHED,
        /** Format 1 did not store which agent sent a call. That is learnt only if it is sent again. */
        SENDER_UNKNOWN
    }

    private CallKeys() {}

    /** Blocks. */
    public static Need needOf(byte[] storedKey, TrimPoint trimPoint, Store store) {
        Earlier earlier = EARLIER.decode(storedKey);
        if (earlier.sent() != null) {
            return earlier.sent().isUnfinished(store) ? Need.SENDER_UNFINISHED : Need.NONE;
        }
        if (earlier.request().length == 0) {
            return Need.SENDER_UNKNOWN;
        }
        return trimPoint.covers(StreamRef.outcomeOf(earlier.invocation())) ? Need.NONE : Need.OUTCOME_KEPT;
    }

    public static boolean isOfAnAgent(byte[] storedKey) {
        return EARLIER.decode(storedKey).request().length == 0;
    }

    /** Returns the number of the call that was accepted under a key, or 0. */
    static long numberOf(Partition partition, Owner agent, Call.Once key) {
        Earlier earlier = partition.records().get(keyOf(agent, key), EARLIER);
        return earlier == null ? 0 : earlier.invocation();
    }

    /** The same for a call, which is refused if another was under its key. A key that lacks its sender learns it here. */
    static long numberOf(Partition partition, Call call) {
        Call.Once once = call.key();
        Owner agent = call.agent().owner();
        Earlier earlier = once == null ? null : partition.records().get(keyOf(agent, once), EARLIER);
        if (earlier == null) {
            return 0;
        }
        call.requireSame(earlier.request());
        if (earlier.sent() == null && call.sent() != null) {
            partition.requireRoomLocked();
            if (partition.records().get(Table.AGEING_AGENTS.key(agent).toKey(), Codec.NUMBER) == null) {
                revisitLocked(partition, agent);
            }
            storeLocked(partition, call, earlier.invocation());
        }
        return earlier.invocation();
    }

    static void assumeNew(Partition partition, Call call) {
        partition.records().assumeAbsent(keyOf(call.agent().owner(), requireNonNull(call.key())));
    }

    static void storeLocked(Partition partition, Call call, long invocation) {
        partition
                .records()
                .put(
                        keyOf(call.agent().owner(), requireNonNull(call.key())),
                        EARLIER,
                        new Earlier(invocation, call.digest(), call.sent()));
    }

    /** Has retention come back for the keys of an agent that it has no other reason to look at. */
    public static void revisitLocked(Partition partition, Owner agent) {
        partition.records().put(Table.AGEING_AGENTS.key(agent).toKey(), Codec.NUMBER, ONLY_KEYS_LEFT);
    }

    /** Has to go with every removal of agents' keys, under the same hold of the lock. */
    public static void noteRemovalLocked(Partition partition) {
        partition
                .records()
                .put(removalKey(partition), Codec.NUMBER, partition.platform().randomLong());
    }

    /**
     * Submits an operation that takes a call in. It runs only if the call's key cannot have been removed: the sender had not
     * finished the call a moment ago, and no key was removed since. Blocks, if the call is an agent's.
     */
    static <T> CompletableFuture<T> whileUnfinished(Partition partition, Call call, Supplier<T> operation) {
        SentCall sent = call.sent();
        if (sent == null) {
            return partition.submit(operation);
        }
        return partition
                .peek(() -> lastRemoval(partition))
                .thenCompose(before -> {
                    if (!sent.isUnfinished(partition.store())) {
                        throw tooLate();
                    }
                    return partition.<Optional<T>>submit(
                            () -> lastRemoval(partition) == before ? Optional.of(operation.get()) : Optional.empty());
                })
                .thenComposeAsync(
                        result -> result.map(CompletableFuture::completedFuture)
                                .orElseGet(() -> whileUnfinished(partition, call, operation)),
                        partition::runInBackground);
    }

    static Refusal tooLate() {
        return new Refusal(Refusal.Reason.UNAVAILABLE, "The agent that sent this call has finished it.");
    }

    private static long lastRemoval(Partition partition) {
        return Objects.requireNonNullElse(partition.records().get(removalKey(partition), Codec.NUMBER), 0L);
    }

    private static Key removalKey(Partition partition) {
        return Table.KEY_REMOVALS
                .key(new Owner((long) partition.number() << 56, 0))
                .toKey();
    }

    private static Key keyOf(Owner agent, Call.Once key) {
        return key.keyIn(Table.IDEMPOTENCY_KEYS, agent).toKey();
    }
}
