package dev.weir.engine.operation;

import dev.weir.api.Effect;
import dev.weir.api.internal.Gate;
import dev.weir.engine.core.Backoff;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.StackHeadroom;
import dev.weir.engine.stream.Chunk;
import dev.weir.engine.stream.Slice;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import dev.weir.store.StoreDamagedException;
import dev.weir.store.StoreException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** What one attempt of a streaming effect emits to. Thread-safe. */
final class EffectSink<T> implements Effect.StreamContext<T> {
    private static final int LOAD_BYTES = 1 << 20;
    private static final Backoff LOAD_BACKOFF = new Backoff(50, 2000);

    /** How long items that may start a secret wait for the next one. */
    private static final long HOLD_MILLIS = 2000;

    /** So much is delivered without waiting for the node's pace. */
    private static final int GATHERED_BYTES_MAX = 8 * 1024;

    private final EffectOperation effect;
    private final Partition partition;
    private final Attempt attempt;
    private final Stream stream;
    private final Binding binding;
    private final long recordedCount;

    // Guarded by the partition's lock.
    private final HeldItems held;
    private final List<byte[]> gathered = new ArrayList<>();
    private final Runnable deliverInTurn = this::deliverInTurn;
    private int gatheredBytes;
    private boolean hasDelivered;
    private boolean awaitsTurn;
    private boolean releaseIsScheduled;

    EffectSink(EffectOperation effect, Attempt attempt, Stream stream, Binding binding, long recordedCount) {
        this.effect = effect;
        this.partition = effect.turns.partition();
        this.attempt = attempt;
        this.stream = stream;
        this.binding = binding;
        this.recordedCount = recordedCount;
        this.held = new HeldItems(effect.redactor);
    }

    @Override
    public void emit(T item) {
        StackHeadroom.require();
        byte[] json;
        Map<String, String> texts;
        try {
            json = EffectOperation.encode(binding, item);
            texts = effect.redactor.requireNoSecret(json);
        } catch (RuntimeException e) {
            throw refuse(e);
        } catch (OutOfMemoryError e) {
            // A library may swallow it, and the item would be missing.
            attempt.stopAgent(e);
            throw e;
        }
        while (true) {
            try {
                partition.operate(() -> append(json, texts));
                return;
            } catch (NotReady wait) {
                Gate room = partition.platform().newGate();
                wait.whenOver(_ -> room.open());
                room.pass();
            }
        }
    }

    private void append(byte[] json, Map<String, String> texts) {
        attempt.requireWanted();
        partition.requireRoomLocked();
        if (!stream.hasRoomFor((long) gatheredBytes + held.size() + json.length + 1)) {
            throw refuse(new IllegalStateException("The stream reached this node's size limit"));
        }
        List<byte[]> free;
        try {
            free = held.add(json, texts);
        } catch (IllegalArgumentException e) {
            throw refuse(e);
        }
        gather(free);
        // A reader notices the wait for the first item most.
        if (!hasDelivered || gatheredBytes >= GATHERED_BYTES_MAX) {
            deliver();
        } else if (!awaitsTurn && !gathered.isEmpty()) {
            awaitsTurn = !effect.turns.effectDeliveries().passOrQueue(deliverInTurn);
            if (!awaitsTurn) {
                deliver();
            }
        }
        attempt.progressed();
        scheduleRelease(HOLD_MILLIS);
    }

    private void gather(List<byte[]> items) {
        for (byte[] item : items) {
            gathered.add(item);
            gatheredBytes += item.length + 1;
        }
    }

    private void deliverInTurn() {
        partition.operate(() -> {
            awaitsTurn = false;
            deliver();
        });
    }

    private void deliver() {
        boolean stores = !gathered.isEmpty() && attempt.isWanted() && partition.isWritable();
        if (stores) {
            gathered.forEach(item -> stream.appendItem(item, 0, item.length));
            hasDelivered = true;
        }
        gathered.clear();
        gatheredBytes = 0;
        if (stores) {
            stream.notifyAgent();
        }
    }

    /** The action may wait for a reader's answer to what it has emitted. */
    private void scheduleRelease(long delayMillis) {
        if (held.size() > 0 && !releaseIsScheduled) {
            releaseIsScheduled = true;
            partition.platform().schedule(delayMillis, () -> partition.locked(this::releaseIfIdle));
        }
    }

    private void releaseIfIdle() {
        releaseIsScheduled = false;
        long left =
                attempt.progressMillis() + HOLD_MILLIS - partition.platform().nowMillis();
        if (left > 0) {
            scheduleRelease(left);
        } else {
            releaseHeld();
        }
    }

    /** Stores the items that were waiting, for another or for their turn. */
    void releaseHeld() {
        partition.locked(() -> {
            gather(held.release());
            deliver();
        });
    }

    /** A library may swallow what its callback throws, and the stream must not go on with an item missing. */
    private RuntimeException refuse(RuntimeException failure) {
        partition.locked(() -> {
            deliver();
            attempt.breakOff(new Attempt.Unfit(failure));
        });
        return failure;
    }

    @Override
    public long recordedCount() {
        return recordedCount;
    }

    @Override
    @SuppressWarnings("unchecked") // The binding is that of T.
    public List<T> recorded() {
        StreamHead head;
        synchronized (partition) {
            head = stream.durableHead();
        }
        List<T> items = new ArrayList<>();
        while (items.size() < recordedCount) {
            Slice slice = load(head, items.size());
            for (long at = slice.from(); at < Math.min(slice.to(), recordedCount); at++) {
                Chunk chunk = slice.chunkAt(at);
                int start = chunk.offsetOf(at);
                items.add((T) PlainJson.decode(binding, chunk.data(), start, chunk.offsetOf(at + 1) - start - 1));
            }
        }
        return items;
    }

    /** A store that is away says nothing about the effect, so it must not use up the attempt or be recorded as its failure. */
    private Slice load(StreamHead head, long from) {
        Platform platform = partition.platform();
        for (int failures = 1; ; failures++) {
            try {
                return Slice.load(partition.store(), stream.id(), head, from, LOAD_BYTES);
            } catch (StoreDamagedException e) {
                throw e;
            } catch (StoreException _) {
                synchronized (partition) {
                    attempt.requireWanted();
                }
                Gate pause = platform.newGate();
                platform.schedule(LOAD_BACKOFF.pauseMillis(failures, platform.randomLong()), pause::open);
                pause.pass();
            }
        }
    }

    @Override
    public String idempotencyKey() {
        return attempt.idempotencyKey();
    }

    @Override
    public int attempt() {
        return attempt.attempt();
    }

    @Override
    public void onCancel(AutoCloseable resource) {
        attempt.onCancel(resource);
    }
}
