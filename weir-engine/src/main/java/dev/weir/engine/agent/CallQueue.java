package dev.weir.engine.agent;

import dev.weir.engine.core.Cause;
import dev.weir.engine.core.DirtyState;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.MemoryBudget;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.journal.Entry;
import dev.weir.store.Batch;
import dev.weir.store.Store;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * An agent's calls that were accepted and have not started. Starting moves a call into the journal, in one commit; a
 * call that starts before that commit is never stored here. Guarded by the partition's lock.
 */
final class CallQueue extends DirtyState {
    private static final long BYTES_MAX = 32L << 20;

    /** About what a waiting call holds in memory apart from its arguments. */
    private static final int CALL_BYTES = 2048;

    private final Partition partition;
    private final Owner owner;
    private final MemoryBudget memory;
    private final Deque<Entry.Invoked> calls = new ArrayDeque<>(2);
    private final List<Long> startedSinceSeal = new ArrayList<>();
    private final List<Entry.Invoked> withdrawnSinceSeal = new ArrayList<>(0);
    private long lastStored;
    private long bytes;

    CallQueue(Partition partition, Owner owner, MemoryBudget memory) {
        this.memory = memory;
        this.partition = partition;
        this.owner = owner;
    }

    /** Blocks. */
    static List<Entry.Invoked> read(Store store, Owner owner) {
        List<Entry.Invoked> stored = new ArrayList<>();
        Scans.forEach(
                store,
                Table.QUEUED_CALLS.key(owner).toKey(),
                entry -> stored.add(decode(Key.trailingNumber(entry.key()), entry.value())));
        return stored;
    }

    void restore(List<Entry.Invoked> stored) {
        stored.forEach(this::enqueue);
        lastStored = lastInvocation();
    }

    boolean isEmpty() {
        return calls.isEmpty();
    }

    /** The number of the newest call here, or 0. */
    long lastInvocation() {
        return calls.isEmpty() ? 0 : calls.getLast().invocation();
    }

    void requireRoom() {
        // An agent with nothing waiting always takes a call, so that stuck agents cannot stop the others.
        if (bytes >= BYTES_MAX || (bytes > 0 && memory.areQueuesFull())) {
            throw new Refusal(
                    Refusal.Reason.TOO_MANY,
                    "The agent has " + calls.size() + " calls waiting and takes no more. Retry when it has caught up.");
        }
    }

    void add(Entry.Invoked call) {
        partition.changedLocked(this, call.arguments().length);
        enqueue(call);
    }

    private void enqueue(Entry.Invoked call) {
        calls.add(call);
        count(CALL_BYTES + call.arguments().length);
    }

    private void count(long more) {
        bytes += more;
        memory.addQueuedBytes(more);
    }

    /** The agent is leaving memory, and its calls with it. */
    void release() {
        count(-bytes);
    }

    Entry.@Nullable Invoked find(long invocation) {
        return calls.stream()
                .filter(call -> call.invocation() == invocation)
                .findAny()
                .orElse(null);
    }

    void withdraw(Entry.Invoked call) {
        Entry.Invoked withdrawn = call.withdrawn();
        for (int left = calls.size(); left > 0; left--) {
            Entry.Invoked next = calls.remove();
            calls.add(next.invocation() == call.invocation() ? withdrawn : next);
        }
        count(-call.arguments().length);
        partition.changedLocked(this, 0);
        if (call.invocation() <= lastStored) {
            withdrawnSinceSeal.add(withdrawn);
        }
    }

    Entry.@Nullable Invoked take() {
        Entry.Invoked call = calls.poll();
        if (call != null) {
            count(-CALL_BYTES - call.arguments().length);
            if (call.invocation() <= lastStored) {
                partition.changedLocked(this, 0);
                startedSinceSeal.add(call.invocation());
            }
        }
        return call;
    }

    @Override
    protected void seal(Batch batch) {
        withdrawnSinceSeal.forEach(call -> batch.put(key(owner, call.invocation()), encode(call)));
        withdrawnSinceSeal.clear();
        startedSinceSeal.forEach(invocation -> batch.delete(key(owner, invocation)));
        startedSinceSeal.clear();
        for (Entry.Invoked call : calls.reversed()) {
            if (call.invocation() <= lastStored) {
                break;
            }
            batch.put(key(owner, call.invocation()), encode(call));
        }
        lastStored = Math.max(lastStored, lastInvocation());
    }

    static byte[] encode(Entry.Invoked call) {
        Out out = new Out().text(call.method()).bytes(call.arguments());
        Cause.write(out, call.cause());
        return out.toArray();
    }

    static Entry.Invoked decode(long invocation, byte[] stored) {
        In in = new In(stored);
        return new Entry.Invoked(invocation, in.text(), in.bytes(), Cause.read(in));
    }

    static byte[] key(Owner owner, long invocation) {
        return Table.QUEUED_CALLS.key(owner).fixed(invocation).toArray();
    }
}
