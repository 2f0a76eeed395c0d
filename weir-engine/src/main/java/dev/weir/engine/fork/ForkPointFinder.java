package dev.weir.engine.fork;

import dev.weir.engine.core.Partition;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.journal.OpenCall;
import dev.weir.engine.journal.PageWriter;
import dev.weir.engine.journal.PortState;
import dev.weir.engine.journal.Replay;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/**
 * The history of a rehearsal: it replays the origin's journal, writes down what happens as the copy's, and stops the
 * code at its first read or emit past the cut. The journal holds only totals for each turn, so nothing but running the
 * code can tell how far every other stream had got at that moment. Guarded by the partition's lock.
 */
final class ForkPointFinder implements History {
    private static final int PAGE_BYTES = 64 * 1024;

    private final Replay replay;
    private final StoredJournal journal;
    private final @Nullable Checkpoint checkpoint;
    private final RestWatch rests;
    /** Where the journal is an ancestor's, how much of each input belongs to the agent that is forked. */
    private final Map<StreamRef, PortState.Input> inherited;

    private final StreamRef cutStream;
    private final long cut;
    private final LongConsumer onPage;
    private final PageWriter page;
    private final List<byte[]> pages = new ArrayList<>();
    private final Map<StreamRef, StreamProgress> progress = new LinkedHashMap<>();

    /** How far the cut input had arrived in the origin, once that is past the cut or its ending has arrived. */
    private long withheldUpTo = -1;

    private long lastInvocation;
    private boolean whole;

    /** Stops the rehearsal. It is no failure, but leaves the scheduler the way that one would. */
    static final class Reached extends Fault {
        Reached() {
            super("the cut is reached", null);
        }
    }

    /** {@code onPage} is told the size of each page of the copy, and may refuse it. */
    ForkPointFinder(
            Partition partition,
            StoredJournal journal,
            StreamRef cutStream,
            long cut,
            Map<StreamRef, PortState.Input> inherited,
            RestWatch rests,
            LongConsumer onPage) {
        this.page = new PageWriter(partition.platform()::nowMillis);
        this.replay = new Replay(partition, journal);
        this.journal = journal;
        this.cutStream = cutStream;
        this.cut = cut;
        this.rests = rests;
        this.inherited = inherited;
        this.onPage = onPage;
        Checkpoint stored = journal.checkpoint();
        this.checkpoint = stored == null
                ? null
                : stored.withCalls(stored.calls().stream().map(this::resume).toList());
        if (checkpoint != null) {
            page.add(new Entry.Checkpointed(null));
            lastInvocation = checkpoint.lastInvocation();
        }
    }

    /** Tells whether the stream of a cut had yet to get past it at a checkpoint. */
    static boolean isBefore(OpenCall call, StreamRef stream, long cut) {
        PortState port = call.port(stream.index());
        return port != null
                && port.position() <= cut
                && (port instanceof PortState.Input input ? !input.endingRead() : port.isOpen());
    }

    /** Takes up a call of the checkpoint, and returns it without what had arrived past the cut. */
    private OpenCall resume(OpenCall call) {
        OpenCall kept = call;
        for (PortState port : call.ports()) {
            StreamRef ref = new StreamRef(call.number(), port.index());
            if (isTracked(ref)) {
                of(ref).moved = port.position();
                switch (port) {
                    case PortState.Output output -> {
                        of(ref).ended = !output.isOpen();
                        of(ref).cancelled = output.cancelled();
                    }
                    case PortState.Input input -> {
                        Entry.Arrived arrived = arrive(new Entry.Arrived(ref, input.arrived(), input.ending()));
                        of(ref).ended = input.closed() && !input.endingRead();
                        kept = kept.withPort(new PortState.Input(
                                input.index(),
                                input.position(),
                                arrived.tail(),
                                arrived.ending(),
                                input.endingRead(),
                                input.closed()));
                    }
                }
            }
        }
        return kept;
    }

    /** Returns what the replay has to start from. */
    StoredJournal start() {
        return journal.from(checkpoint);
    }

    private void add(Entry entry) {
        page.add(entry);
        rests.record(entry);
    }

    @Override
    public Entry.Event nextRecorded() {
        Entry.Event event = replay.nextEvent();
        rests.check();
        switch (event) {
            case null -> throw reachEnd();
            // What follows is for another instance, or for other code.
            case Entry.Snapshot later
            when later.lastInvocation() > journal.start().lastInvocation() -> throw reachEnd();
            case Entry.Revised later
            when later.lastInvocation() > journal.start().lastInvocation() -> throw reachEnd();
            case Entry.Invoked call -> begin(call);
            case Entry.Arrived arrived -> event = arrive(arrived);
            case Entry.Cancelled(StreamRef output) when output.equals(cutStream) -> throw new Reached();
            case Entry.Cancelled(StreamRef output) -> of(output).cancelled = true;
            default -> {}
        }
        add(event);
        if (page.sizeBytes() >= PAGE_BYTES) {
            finishPage();
        }
        return event;
    }

    @Override
    public @Nullable Entry upcoming() {
        return replay.upcoming();
    }

    @Override
    public void remark(Entry.Remark remark) {
        add(remark);
    }

    @Override
    public void opened(StreamRef stream) {
        of(stream);
    }

    private void begin(Entry.Invoked call) {
        lastInvocation = Math.max(lastInvocation, call.invocation());
        if (call.invocation() == cutStream.invocation()) {
            if (call.isWithdrawn()) {
                throw Cut.neverRan();
            }
            of(StreamRef.outcomeOf(call.invocation()));
        }
    }

    private Entry.Arrived arrive(Entry.Arrived inJournal) {
        PortState.Input shared = inherited.get(inJournal.input());
        Entry.Arrived recorded = shared == null
                ? inJournal
                : new Entry.Arrived(
                        inJournal.input(),
                        Math.min(inJournal.tail(), shared.arrived()),
                        shared.ending() == null ? null : inJournal.ending());
        Entry.Arrived kept = recorded;
        if (recorded.input().equals(cutStream) && (recorded.tail() > cut || recorded.ending() != null)) {
            withheldUpTo = recorded.tail();
            kept = new Entry.Arrived(cutStream, Math.min(cut, recorded.tail()), null);
        }
        StreamProgress input = of(kept.input());
        input.arrived = kept.tail();
        input.arrivedEnding = kept.ending();
        return kept;
    }

    @Override
    public void aboutToRead(StreamRef input, long position, int countMax) {
        rests.check();
        if (withheldUpTo >= 0
                && input.equals(cutStream)
                && (position == cut || Math.min(position + countMax, withheldUpTo) > cut)) {
            throw new Reached();
        }
    }

    @Override
    public <S extends Entry.Step> S recall(S step) {
        if (replay.isOver() && !(step instanceof Entry.Idle)) {
            throw reachEnd();
        }
        if (replay.isOver()) {
            add(step);
            return step;
        }
        if (isPastTheCut(step)) {
            throw new Reached();
        }
        S recorded = replay.check(step);
        add(recorded);
        switch (step) {
            case Entry.Moved(StreamRef stream, long count, int _) when isTracked(stream) -> of(stream).moved += count;
            case Entry.Ended ended when isTracked(ended.stream()) -> of(ended.stream()).ended = true;
            case Entry.Began began
            when cutStream.equals(StreamRef.ofOperation(began.operation(), 0)) -> throw new Reached();
            default -> {}
        }
        return recorded;
    }

    private boolean isPastTheCut(Entry.Step step) {
        return !cutStream.isInput()
                && switch (step) {
                    case Entry.Moved(StreamRef stream, long count, int _) ->
                        stream.equals(cutStream) && of(stream).moved + count > cut;
                    case Entry.Ended ended -> ended.stream().equals(cutStream);
                    default -> false;
                };
    }

    /** The outcomes of other calls have no URL in the copy, and there may be millions. */
    private boolean isTracked(StreamRef stream) {
        return !stream.isOutcome() || stream.invocation() == cutStream.invocation();
    }

    private Reached reachEnd() {
        whole = true;
        return new Reached();
    }

    private StreamProgress of(StreamRef stream) {
        return progress.computeIfAbsent(stream, _ -> new StreamProgress());
    }

    private void finishPage() {
        byte[] bytes = page.finish().bytes();
        if (bytes.length > 0) {
            onPage.accept(bytes.length);
            pages.add(bytes);
        }
    }

    Cut finish(long revision) {
        finishPage();
        ReplayStart start = journal.startOn(revision);
        return new Cut(
                        cutStream,
                        cut,
                        journal.owner(),
                        journal.start().page(),
                        start,
                        null,
                        List.of(),
                        progress,
                        lastInvocation,
                        whole)
                .on(revision, checkpoint, pages);
    }
}
