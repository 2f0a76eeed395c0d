package dev.weir.engine.session;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Calls that start at a time. They wait in their agent's partition, so the caller need not be there then. */
public final class Schedule {
    private static final Logger LOG = LoggerFactory.getLogger(Schedule.class);
    private static final Backoff RETRIES = new Backoff(10_000, 10_000);

    /** How often a call looks whether its agent takes calls again. */
    private static final long QUEUE_MILLIS = 100;

    /** A call with more content does not keep that in memory while it waits. */
    private static final int KEPT_BYTES_MAX = 4096;

    /** The small record that operations look at. The content, which can be large, is read only when it is due. */
    private static final Codec<Booking> BOOKING = new Codec<>(
            (out, booking) -> out.bytes(booking.digest()).flag(booking.cancelled()),
            in -> new Booking(in.bytes(), in.flag()));

    private final Partitions partitions;

    /** A cancelled one is kept, so that a late retry of the request does not book the call again. */
    private record Booking(byte[] digest, boolean cancelled) {}

    public Schedule(Partitions partitions) {
        this.partitions = partitions;
    }

    /** Stores a call, which has a key and no streams, unless it was stored or has run under that key. Blocks, for an agent's. */
    public CompletableFuture<Boolean> add(Call call, long startMillis) {
        Call.Once once = requireNonNull(call.key());
        LoadedPartition loaded = partitions.of(call.agent().owner());
        Key key = once.keyIn(Table.SCHEDULED_CALLS, call.agent().owner()).toKey();
        Out written = new Out();
        call.write(written);
        byte[] content = written.toArray();
        Partition partition = loaded.partition();
        Runnable storeContent = () -> partition.writeLocked(
                content.length, batch -> batch.put(key.next().bytes(), content));
        return CallKeys.whileUnfinished(partition, call, () -> {
            Booking earlier = partition.records().get(key, BOOKING);
            if (earlier != null) {
                call.requireSame(earlier.digest());
                // What format 1 stored lacks the sender.
                if (call.sent() != null && !earlier.cancelled()) {
                    partition.requireRoomLocked();
                    storeContent.run();
                }
            } else if (!Calls.wasAccepted(loaded, call)) {
                partition.requireRoomLocked();
                partition.records().put(key, BOOKING, new Booking(call.digest(), false));
                storeContent.run();
                loaded.alarms().set(startMillis, key);
            }
            return true;
        });
    }

    /** Drops a call whose time has not come, and returns whether it is cancelled, now or from before. */
    public CompletableFuture<Boolean> cancel(Owner agent, Call.Once once) {
        return cancel(
                once.keyIn(Table.SCHEDULED_CALLS, agent).toKey(), loaded -> Calls.numberOf(loaded, agent, once) > 0);
    }

    /** The same for an operator, who knows only under which key it is stored. */
    public CompletableFuture<Boolean> cancel(Key key) {
        return cancel(key, _ -> false);
    }

    private CompletableFuture<Boolean> cancel(Key key, Predicate<LoadedPartition> hasRun) {
        LoadedPartition loaded = partitions.of(key.owner());
        Partition partition = loaded.partition();
        return partition.submit(() -> {
            Booking booking = partition.records().get(key, BOOKING);
            if (booking == null || hasRun.test(loaded)) {
                return false;
            }
            partition.requireRoomLocked();
            partition.records().put(key, BOOKING, new Booking(booking.digest(), true));
            partition.writeLocked(0, batch -> batch.delete(key.next().bytes()));
            return true;
        });
    }

    /** Answers the alarm of a call that is due. Blocks. */
    public CompletableFuture<Boolean> start(Key key) {
        LoadedPartition loaded = partitions.of(key.owner());
        Partition partition = loaded.partition();
        byte[] content = partition.store().get(key.next().bytes());
        if (content == null) {
            return CompletableFuture.completedFuture(true);
        }
        Supplier<Call> call = Call.read(partitions.catalog(), key.owner(), new In(content));
        if (content.length <= KEPT_BYTES_MAX) {
            return partition.peek(() -> startLocked(loaded, key, call));
        }
        return partition
                .<Optional<NotReady>>peek(() -> {
                    try {
                        var _ = startLocked(loaded, key, call);
                        return Optional.empty();
                    } catch (NotReady wait) {
                        return Optional.of(wait);
                    }
                })
                .thenCompose(wait -> wait.isEmpty()
                        ? CompletableFuture.completedFuture(true)
                        : wait.get().until().thenComposeAsync(_ -> start(key), partition::runInBackground));
    }

    private static boolean startLocked(LoadedPartition loaded, Key key, Supplier<Call> content) {
        Partition partition = loaded.partition();
        Booking booking = partition.records().get(key, BOOKING);
        if (booking == null || booking.cancelled()) {
            return true;
        }
        partition.requireRoomLocked();
        try {
            Call call = content.get();
            if (!Calls.wasAccepted(loaded, call)) {
                var _ = loaded.agents().admitWoken(key.owner(), call.agent());
            }
            Calls.acceptLocked(loaded, call);
        } catch (Refusal refusal) {
            if (refusal.reason() == Refusal.Reason.TOO_MANY || refusal.reason() == Refusal.Reason.UNAVAILABLE) {
                throw partition.pause(QUEUE_MILLIS);
            }
            if (refusal.reason() != Refusal.Reason.CONFLICT) {
                LOG.warn("A scheduled call cannot start yet: {}", refusal.getMessage());
                // The same pause for all calls of one agent keeps them in their order.
                loaded.alarms()
                        .set(
                                loaded.nowMillis()
                                        + RETRIES.pauseMillis(1, key.owner().hashCode()),
                                key);
                return false;
            }
            LOG.error("A scheduled call is dropped: {}", refusal.getMessage());
        }
        partition.records().delete(key);
        partition.writeLocked(0, batch -> batch.delete(key.next().bytes()));
        return true;
    }
}
