package dev.weir.engine.inspect;

import dev.weir.engine.agent.AgentCopy;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.attachment.AttachmentRecord;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.session.SessionRecord;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** The calls and relatives of one agent. Its methods block, and take as long as reading what a replay reads. */
public final class AgentView {
    private final Store store;
    private final Owner owner;
    private @Nullable List<ReplayStart> starts;

    /** A session that has URLs. */
    public record Named(String method, String id, SessionRecord record) {}

    /**
     * Some calls, the latest first.
     *
     * @param earlier what to ask for to see more that are over, or 0 if there are none
     */
    public record Listing(List<CallSummary> calls, long earlier) {}

    public AgentView(Store store, Owner owner) {
        this.store = store;
        this.owner = owner;
    }

    /** Returns up to {@code count} each of the running calls, the waiting ones, and those below a number that are over. */
    public Listing calls(long before, int count) {
        Map<Long, CallSummary> open = new TreeMap<>();
        NavigableMap<Long, CallSummary> over = new TreeMap<>();
        Consumer<CallSummary> keep = call -> {
            if (call.number() < before && !call.method().isEmpty()) {
                over.put(call.number(), call);
                if (over.size() > count + 1) {
                    over.pollFirstEntry();
                }
            }
        };
        // The queue comes first, so that a call which starts meanwhile is met twice rather than not at all.
        for (Entry.Invoked call : AgentCopy.queuedCalls(store, owner)) {
            open.put(call.invocation(), summary(call, CallSummary.State.QUEUED, null));
        }
        forEachRecentCall(before, count, call -> open.put(call.number(), call), number -> {
            if (open.containsKey(number)) {
                keep.accept(open.remove(number).in(CallSummary.State.OVER));
            }
        });
        open.values().removeIf(call -> call.method().isEmpty());
        forEachSession(session -> {
            CallSummary known = open.getOrDefault(session.number(), over.getOrDefault(session.number(), session));
            CallSummary merged = new CallSummary(
                    known.number(),
                    session.method(),
                    known.state(),
                    known.startedMillis(),
                    session.session(),
                    session.door());
            if (open.replace(merged.number(), merged) == null) {
                keep.accept(merged);
            }
        });

        boolean more = over.size() > count;
        if (more) {
            over.pollFirstEntry();
        }
        TrimPoint trimPoint = TrimPoint.load(store, owner);
        List<CallSummary> calls = new ArrayList<>();
        for (CallSummary call : over.values()) {
            calls.add(trimPoint.covers(StreamRef.outcomeOf(call.number())) ? call.in(CallSummary.State.REMOVED) : call);
        }
        for (CallSummary.State state : List.of(CallSummary.State.RUNNING, CallSummary.State.QUEUED)) {
            open.values().stream()
                    .filter(call -> call.state() == state)
                    .limit(count)
                    .forEach(calls::add);
        }
        calls.sort(Comparator.comparingLong(CallSummary::number).reversed());
        return new Listing(calls, more ? over.firstKey() : 0);
    }

    /** Tells of the calls that are running, and of those that started just before a number, as they start and end. */
    private void forEachRecentCall(long before, int count, Consumer<CallSummary> onStart, LongConsumer onEnd) {
        StoredJournal latest = StoredJournal.load(store, owner);
        Checkpoint checkpoint = latest.checkpoint();
        long checkpointed = checkpoint == null ? 0 : checkpoint.lastInvocation();
        Set<Long> open = new HashSet<>();
        for (OpenCall call : checkpoint == null ? List.<OpenCall>of() : checkpoint.calls()) {
            open.add(call.number());
            onStart.accept(summary(call.decodeOpening().call(), CallSummary.State.RUNNING, null));
        }
        Consumer<JournalPage> reader = page -> page.entries().forEach(entry -> {
            if (entry instanceof Entry.Invoked call) {
                onStart.accept(summary(call, CallSummary.State.RUNNING, page.atMillis()));
                if (call.invocation() <= checkpointed && !open.contains(call.invocation())) {
                    onEnd.accept(call.invocation());
                }
            } else if (entry instanceof Entry.Done(long number)) {
                onEnd.accept(number);
            }
        });
        // The stretch after a start has the calls up to the next start's last, and most have none that is wanted.
        long oldest = Math.min(before - 1, latest.start().lastInvocation()) - count - open.size() - 1;
        List<ReplayStart> starts = new ArrayList<>(starts());
        starts.add(ReplayStart.FIRST);
        for (int i = starts.size() - 1; i > 0; i--) {
            ReplayStart start = starts.get(i);
            ReplayStart next = starts.get(i - 1);
            if (start.lastInvocation() < Math.min(next.lastInvocation(), before) && next.lastInvocation() > oldest) {
                JournalPage.forEach(store, owner, start.page(), next.page(), reader);
            }
        }
        JournalPage.forEach(store, owner, latest.start().page(), latest.endPage(), reader);
    }

    private List<ReplayStart> starts() {
        starts = starts != null ? starts : ReplayStart.all(store, owner);
        return starts;
    }

    private static CallSummary summary(Entry.Invoked call, CallSummary.State state, @Nullable Long startedMillis) {
        return new CallSummary(
                call.invocation(),
                call.method(),
                state,
                startedMillis,
                call.cause().session(),
                CallSummary.Door.NONE);
    }

    private void forEachSession(Consumer<CallSummary> action) {
        forEachNamed(named -> action.accept(new CallSummary(
                named.record().invocation(),
                named.method(),
                CallSummary.State.OVER,
                null,
                named.id(),
                CallSummary.Door.HTTP)));
        Scans.forEach(store, Table.ATTACHMENTS.key(owner).toKey(), entry -> {
            AttachmentRecord record = AttachmentRecord.CODEC.decode(entry.value());
            action.accept(new CallSummary(
                    Key.trailingNumber(entry.key()),
                    record.method(),
                    CallSummary.State.OVER,
                    null,
                    record.idempotencyKey(),
                    CallSummary.Door.WEBSOCKET));
        });
    }

    public void forEachNamed(Consumer<Named> action) {
        Key prefix = Table.SESSIONS.key(owner).toKey();
        Scans.forEach(store, prefix, entry -> {
            In key = new In(entry.key(), prefix.bytes().length);
            action.accept(new Named(key.text(), key.text(), SessionRecord.CODEC.decode(entry.value())));
        });
    }

    /** Returns null for a call that is no session with URLs. */
    public @Nullable Named sessionOf(long call) {
        List<Named> found = new ArrayList<>();
        forEachNamed(named -> {
            if (named.record().invocation() == call) {
                found.add(named);
            }
        });
        return found.isEmpty() ? null : found.getFirst();
    }

    public long revisionOf(long call) {
        return starts().stream()
                .filter(start -> start.lastInvocation() < call)
                .findFirst()
                .orElseGet(() -> ReplayStart.ofFormat1(store, owner, call))
                .revision();
    }

    public StreamHead head(long call, int index) {
        return StreamHead.load(store, new StreamId(owner, new StreamRef(call, index)));
    }

    /** Returns the numbers of a call's streams that have ended or hold something, nested ones included. */
    public List<Integer> storedStreams(long call, int count) {
        Key prefix = Table.HEADS.key(owner).fixed(call).toKey();
        return store.scan(prefix.bytes(), prefix.prefixEnd().bytes(), count, Long.MAX_VALUE).stream()
                .map(head -> StreamId.readKey(new In(head.key(), Table.PREFIX_BYTES))
                        .ref()
                        .index())
                .toList();
    }

    /** Returns null for an agent that is gone. */
    public @Nullable AgentRecord record() {
        byte[] stored = store.get(AgentRecord.key(owner).bytes());
        return stored == null ? null : AgentRecord.CODEC.decode(stored);
    }

    public @Nullable Lineage lineage() {
        return Lineage.of(store, owner);
    }

    public List<Owner> forks() {
        return Lineage.copiesOf(store, owner);
    }

    /** Returns the agent whose URLs this one's session has: itself, unless it is the fork of a session. */
    public Owner origin() {
        Owner origin = owner;
        for (Lineage link = lineage(); link != null && link.fork() != null; link = Lineage.of(store, origin)) {
            origin = link.source();
        }
        return origin;
    }
}
