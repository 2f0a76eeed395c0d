package dev.weir.engine.core;

import static java.util.Objects.requireNonNull;

import dev.weir.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.function.ObjLongConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A partition's durable reminders. Each names a record and a time, and rings at least once at or after that time, also
 * across restarts. Whoever it rings looks at the record to see what is due. They ring one at a time, so any number of them take
 * the same memory. Guarded by the partition's lock.
 */
public final class Alarms {
    private static final Logger LOG = LoggerFactory.getLogger(Alarms.class);
    private static final int SCAN_ALARMS = 64;

    /** After so long, the alarms of other owners no longer wait for an answer. */
    private static final long PATIENCE_MILLIS = 200;

    private static final int SLOW_OWNERS_MAX = 32;
    private static final Backoff RETRIES = new Backoff(500, 30_000);

    private final Partition partition;
    private final WakePermits permits;

    /** No stored alarm is earlier than this, apart from those that the pass under way has yet to deal with. */
    private long earliestMillis;

    private long rungUpToMillis;
    private @Nullable Pass pass;

    /** The owners whose other alarms are passed over, so that scheduled calls start in the order of their times. */
    private final Map<Owner, Ring> slow = new HashMap<>();

    private int failures;

    /** When the alarms that have failed are rung again. Those of other owners do not wait for that. */
    private long retryMillis;

    /** One alarm that has been rung. */
    private static final class Ring {
        final Owner owner;
        final long startMillis;

        /** The earliest alarm of its owner that has to be rung again, or that was passed over for it. */
        long leftMillis = Long.MAX_VALUE;

        boolean answered;
        boolean failed;

        Ring(Owner owner, long startMillis) {
            this.owner = owner;
            this.startMillis = startMillis;
        }
    }

    /** Deals with a record whose alarm is due. */
    @FunctionalInterface
    public interface Bell {
        CompletableFuture<Boolean> ring(Key record);
    }

    public Alarms(Partition partition, WakePermits permits) {
        this.permits = permits;
        this.partition = partition;
    }

    /** Finds out when the first is due, before the partition takes any request. Blocks, and takes the lock itself. */
    public void recover() {
        List<Store.Entry> first = scan(partition.store(), key(0).toArray(), 1);
        partition.locked(() -> earliestMillis =
                first.isEmpty() ? Long.MAX_VALUE : dueMillis(first.getFirst().key()));
    }

    private List<Store.Entry> scan(Store store, byte[] from, int count) {
        return store.scan(
                from, Table.ALARMS.key(partition.number()).toKey().prefixEnd().bytes(), count, Long.MAX_VALUE);
    }

    private static long dueMillis(byte[] alarm) {
        return new In(alarm, Table.PREFIX_BYTES).fixed();
    }

    public void setNow(Key record) {
        set(partition.platform().nowMillis(), record);
    }

    public void set(long atMillis, Key record) {
        // Should the clock have stepped back, this could otherwise be the very alarm that is about to be cleared.
        long dueMillis = Math.max(atMillis, rungUpToMillis + 1);
        byte[] alarm = key(dueMillis).bytes(record.bytes()).toArray();
        partition.writeLocked(alarm.length, batch -> batch.put(alarm, Codec.MARK.encode(true)));
        earliestMillis = Math.min(earliestMillis, dueMillis);
    }

    /** Returns the keys of the stored alarms for these owners' records, which can hold names that users chose. Blocks. */
    public List<Key> storedFor(Set<Owner> owners) {
        List<Key> keys = new ArrayList<>();
        Scans.forEach(partition.store(), Table.ALARMS.key(partition.number()).toKey(), alarm -> {
            if (owners.contains(recordOf(alarm.key()).owner())) {
                keys.add(new Key(alarm.key()));
            }
        });
        return keys;
    }

    /** Gives the record and the time of each alarm that a partition has stored. Blocks. */
    public static void forEach(Store store, int partition, ObjLongConsumer<Key> action) {
        Scans.forEach(
                store,
                Table.ALARMS.key(partition).toKey(),
                alarm -> action.accept(recordOf(alarm.key()), dueMillis(alarm.key())));
    }

    private static Key recordOf(byte[] alarm) {
        return new Key(new In(alarm, Table.PREFIX_BYTES + Long.BYTES).bytes());
    }

    /** Returns a time that no alarm is earlier than. */
    public long earliestMillis() {
        boolean unanswered = slow.values().stream().anyMatch(ring -> !ring.failed);
        return pass != null || unanswered
                ? rungUpToMillis
                : Math.min(earliestMillis, slow.isEmpty() ? Long.MAX_VALUE : retryMillis);
    }

    /** Starts to ring those that are due, unless the store is held. */
    public void sweep(long nowMillis, Bell bell) {
        if (pass != null) {
            pass.stopWaiting(nowMillis);
            return;
        }
        for (Iterator<Ring> rings = slow.values().iterator(); rings.hasNext(); ) {
            Ring ring = rings.next();
            if (ring.answered && (!ring.failed || retryMillis <= nowMillis)) {
                earliestMillis = Math.min(earliestMillis, ring.leftMillis);
                rings.remove();
            }
        }
        if (earliestMillis <= nowMillis
                && partition.isWritable()
                && !permits.hold().isOn()) {
            Pass next = new Pass(bell, earliestMillis);
            pass = next;
            rungUpToMillis = nowMillis;
            earliestMillis = Long.MAX_VALUE;
            // The store is scanned once it has every alarm set so far; later ones lower the bound themselves.
            next.after(partition.durableLocked(), next::readMore);
        }
    }

    private void failed(Throwable failure) {
        Platform platform = partition.platform();
        retryMillis = platform.nowMillis() + RETRIES.pauseMillis(++failures, platform.randomLong());
        if (!(failure instanceof Refusal)) {
            LOG.error("An alarm failed and will be tried again", failure);
        }
    }

    /** One walk through the alarms that were due when it began. */
    private final class Pass {
        private final Bell bell;
        private final Deque<byte[]> due = new ArrayDeque<>();
        private byte[] cursor;
        private long cursorMillis;
        private boolean atEnd;

        private @Nullable Ring awaited;

        Pass(Bell bell, long fromMillis) {
            this.bell = bell;
            this.cursor = key(fromMillis).toArray();
            this.cursorMillis = fromMillis;
        }

        void after(CompletableFuture<?> step, Runnable next) {
            partition.onOutcome(
                    step,
                    (_, failure) -> partition.runInBackground(() -> partition.locked(() -> {
                        if (failure == null) {
                            next.run();
                        } else {
                            failed(failure);
                            earliestMillis = Math.min(earliestMillis, cursorMillis);
                            pass = null;
                        }
                    })));
        }

        void readMore() {
            byte[] from = cursor;
            after(partition.load(store -> scan(store, from, SCAN_ALARMS), this::take), this::ringNext);
        }

        private void take(List<Store.Entry> alarms) {
            atEnd = alarms.isEmpty();
            for (Store.Entry alarm : alarms) {
                cursorMillis = dueMillis(alarm.key());
                if (cursorMillis > rungUpToMillis) {
                    earliestMillis = Math.min(earliestMillis, cursorMillis);
                    atEnd = true;
                    return;
                }
                due.add(alarm.key());
                cursor = new Key(alarm.key()).next().bytes();
            }
        }

        private void ringNext() {
            awaited = null;
            while (!due.isEmpty() && partition.isOpen()) {
                byte[] alarm = due.remove();
                In in = new In(alarm, Table.PREFIX_BYTES);
                long dueMillis = in.fixed();
                Key record = new Key(in.bytes());
                Ring earlier = slow.get(record.owner());
                if (earlier == null) {
                    partition.onOutcome(
                            permits.acquire(),
                            (permit, _) ->
                                    partition.runInBackground(() -> ring(alarm, record, requireNonNull(permit))));
                    return;
                }
                earlier.leftMillis = Math.min(earlier.leftMillis, dueMillis);
            }
            if (atEnd || !partition.isOpen()) {
                end();
            } else {
                readMore();
            }
        }

        /** Runs outside the lock, since a bell may block. */
        private void ring(byte[] alarm, Key record, WakePermits.Permit permit) {
            Ring ring = new Ring(record.owner(), partition.platform().nowMillis());
            partition.locked(() -> awaited = ring);
            CompletableFuture<Boolean> answer =
                    CompletableFuture.completedFuture(record).thenCompose(bell::ring);
            partition.onOutcome(
                    answer,
                    (_, failure) -> partition.runInBackground(() -> partition.locked(() -> {
                        ring.answered = true;
                        if (failure == null && partition.isWritable()) {
                            partition.writeLocked(alarm.length, batch -> batch.delete(alarm));
                        } else if (failure != null) {
                            failed(failure);
                            ring.failed = true;
                            ring.leftMillis = dueMillis(alarm);
                            passOver(ring);
                        }
                        permit.releaseAfter(partition.durableLocked());
                        if (ring.equals(awaited)) {
                            ringNext();
                        } else {
                            sweep(partition.platform().nowMillis(), bell);
                        }
                    })));
        }

        private void passOver(Ring ring) {
            if (slow.size() < SLOW_OWNERS_MAX) {
                slow.put(ring.owner, ring);
            } else {
                earliestMillis = Math.min(earliestMillis, ring.leftMillis);
            }
        }

        void stopWaiting(long nowMillis) {
            if (awaited != null
                    && Math.abs(nowMillis - awaited.startMillis) >= PATIENCE_MILLIS
                    && slow.size() < SLOW_OWNERS_MAX) {
                passOver(awaited);
                ringNext();
            }
        }

        private void end() {
            pass = null;
            if (retryMillis <= rungUpToMillis) {
                failures = 0;
                sweep(partition.platform().nowMillis(), bell);
            }
        }
    }

    private Out key(long dueMillis) {
        return Table.ALARMS.key(partition.number()).fixed(dueMillis);
    }
}
