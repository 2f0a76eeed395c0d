package dev.weir.engine.fork;

import dev.weir.engine.agent.AgentCopy;
import dev.weir.engine.agent.Lineage;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.execution.AgentRecord;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.Streams;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.protocol.streams.Ending;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * An agent as it was at a fork's cut.
 *
 * @param origin the agent whose journal it was found in
 * @param originPage the page of that journal that the search for the cut started from
 * @param start that of the copy
 * @param checkpoint what the copy's journal starts with, if anything
 * @param journal the pages of the copy's journal
 * @param lastInvocation the highest number of a call that had started
 * @param whole whether that is all of the origin's, because the code has not got past the cut yet
 */
public record Cut(
        StreamRef stream,
        long position,
        Owner origin,
        long originPage,
        ReplayStart start,
        @Nullable Checkpoint checkpoint,
        List<byte[]> journal,
        Map<StreamRef, StreamProgress> progress,
        long lastInvocation,
        boolean whole) {
    /** Whether the forked session's call had started. If not, it is still in the origin's queue. */
    public boolean hasStarted() {
        return progress.containsKey(StreamRef.outcomeOf(stream.invocation()));
    }

    /**
     * Returns the head that one of the forked session's streams has in the copy.
     *
     * @param asked its head in the origin when the fork was asked for
     * @param now its head there now, which covers all that the rehearsal has seen
     */
    public StreamHead headInSession(StreamId id, StreamHead asked, StreamHead now) {
        StreamHead head = forked(id, asked, now);
        if (id.ref().isInput() && firstUnread(id.ref()) < Math.min(head.first(), readUpTo(id.ref(), head.tail()))) {
            throw TrimPoint.erased();
        }
        return head;
    }

    private long firstUnread(StreamRef input) {
        return checkpoint == null ? 0 : checkpoint.firstUnread(input);
    }

    /** Returns how far the copy may read an input that has a length. */
    private long readUpTo(StreamRef input, long tail) {
        StreamProgress then = progress.get(input);
        return then != null && then.ended ? then.moved : tail;
    }

    private StreamHead forked(StreamId id, StreamHead asked, StreamHead now) {
        StreamProgress then = progress.getOrDefault(id.ref(), new StreamProgress());
        if (id.ref().equals(stream)) {
            // Its ending is past the cut, unless the code itself had given up the input.
            return now.forkedAt(id, position).endedAs(then.ended ? Ending.CANCELLED : null, false);
        }
        if (!id.ref().isInput()) {
            // What is emitted after an output was ended from outside is counted, but never stored.
            boolean cutOff = then.cancelled || then.moved > now.tail();
            return now.forkedAt(id, Math.min(then.moved, now.tail()))
                    .endedAs(then.ended || cutOff ? now.ending() : null, cutOff && now.deleted());
        }
        if (whole && then.arrivedEnding == null && !then.ended && then.arrived <= asked.tail()) {
            return now.forkedAt(id, asked.tail()).endedAs(asked.ending(), asked.deleted());
        }
        Ending ending = then.arrivedEnding == null && then.ended ? Ending.CANCELLED : then.arrivedEnding;
        return now.forkedAt(id, then.arrived)
                .endedAs(ending, now.deleted() && Ending.CANCELLED.equals(then.arrivedEnding));
    }

    /**
     * Returns the heads that the copy needs of other sessions' streams: inputs that its replay reads, and whatever is still open, which is cancelled. What an effect or a call was feeding stays open, for that operation to deal with. Blocks.
     */
    public Map<StreamRef, StreamHead> headsOfOtherSessions(Store store) {
        Map<StreamRef, StreamHead> heads = new LinkedHashMap<>();
        progress.forEach((ref, then) -> {
            if (ref.invocation() != stream.invocation() && (then.arrived > 0 || !then.ended)) {
                StreamId id = new StreamId(origin, ref);
                StreamHead kept = then.arrived == 0
                        ? StreamHead.EMPTY
                        : StreamHead.load(store, id)
                                .forkedAt(id, then.arrived)
                                .trimmedTo(Math.min(firstUnread(ref), then.arrived));
                boolean fed = ref.isOfOperation() && ref.isInput() && !then.ended;
                heads.put(
                        ref,
                        kept.endedAs(then.arrivedEnding != null || fed ? then.arrivedEnding : Ending.CANCELLED, false));
            }
        });
        return heads;
    }

    public static Refusal neverRan() {
        return new Refusal(
                Refusal.Reason.CONFLICT, "The session was cancelled before it started, so it cannot be forked.");
    }

    /** Refuses if the journal that the cut was found in has been removed since, or items of other sessions that the copy reads. */
    public void requireKept(Streams streams) {
        TrimPoint trimmed = TrimPoint.of(streams.partition(), origin);
        if (originPage < trimmed.firstPage() || start.lastInvocation() < trimmed.lastCallUnreplayed()) {
            throw TrimPoint.passed();
        }
        List<StreamId> read = new ArrayList<>();
        progress.forEach((ref, then) -> {
            if (ref.isInput()
                    && ref.invocation() != stream.invocation()
                    && firstUnread(ref) < readUpTo(ref, then.arrived)) {
                read.add(new StreamId(origin, ref));
            }
        });
        if (streams.getAll(read).stream()
                .anyMatch(input -> firstUnread(input.id().ref()) < input.head().first())) {
            throw TrimPoint.erased();
        }
    }

    /** Returns the same cut with another account of the past, for the code of a revision. */
    Cut on(long revision, @Nullable Checkpoint from, List<byte[]> pages) {
        ReplayStart first = new ReplayStart(
                0,
                revision,
                Math.max(start.lastInvocation(), from == null ? 0 : from.lastInvocation()),
                from != null,
                0);
        return new Cut(stream, position, origin, originPage, first, from, pages, progress, lastInvocation, whole);
    }

    public AgentCopy toCopy(Owner owner, AgentRecord record, Lineage lineage, Entry.@Nullable Invoked queuedCall) {
        return new AgentCopy(owner, record, lineage, start, checkpoint, journal, queuedCall);
    }
}
