package dev.weir.engine.fork;

import dev.weir.engine.execution.ReplayStart;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.History;
import dev.weir.engine.journal.PageWriter;
import dev.weir.engine.journal.Replay;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.task.Fault;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * The history of a rehearsal: it replays the origin's journal, writes down what happens as the copy's, and stops the
 * code at its first read or emit past the cut. The journal holds only totals for each turn, so nothing but running the
 * code can tell how far every other stream had got at that moment. Guarded by the partition's lock.
 */
final class ForkPointFinder implements History {
    private static final int PAGE_BYTES = 64 * 1024;

    private final Replay replay;
    private final ReplayStart era;

    private final StreamRef cutStream;
    private final long cut;
    private final LongConsumer onPage;
    private final PageWriter page;
    private final List<byte[]> pages = new ArrayList<>();
    private final Map<StreamRef, StreamProgress> progress = new LinkedHashMap<>();

    /** How far the cut input had arrived in the origin, once that is past the cut or its ending has arrived. */
    private long withheldUpTo = -1;

    private boolean whole;

    /** Stops the rehearsal. It is no failure, but leaves the scheduler the way that one would. */
    static final class Reached extends Fault {
        Reached() {
            super("the cut is reached", null);
        }
    }

    /** {@code onPage} is told the size of each page of the copy, and may refuse it. */
    ForkPointFinder(
            Replay replay,
            ReplayStart era,
            StreamRef cutStream,
            long cut,
            LongSupplier nowMillis,
            LongConsumer onPage) {
        this.page = new PageWriter(nowMillis);
        this.replay = replay;
        this.era = era;

        this.cutStream = cutStream;
        this.cut = cut;
        this.onPage = onPage;
    }

    @Override
    public boolean isReplaying() {
        return true;
    }

    @Override
    public Entry.Event nextRecorded() {
        Entry.Event event = replay.nextEvent();
        switch (event) {
            case null -> throw reachEnd();
            // What follows in a later era is for other code, or for another instance.
            case Entry.Snapshot later when later.lastInvocation() > era.afterInvocation() -> throw reachEnd();
            case Entry.Revised later when later.lastInvocation() > era.afterInvocation() -> throw reachEnd();
            case Entry.Invoked call -> begin(call);
            case Entry.Arrived arrived -> event = arrive(arrived);
            case Entry.Cancelled(StreamRef output) when output.equals(cutStream) -> throw new Reached();
            case Entry.Cancelled(StreamRef output) -> of(output).cancelled = true;
            default -> {}
        }
        page.add(event);
        if (page.sizeBytes() >= PAGE_BYTES) {
            finishPage();
        }
        return event;
    }

    @Override
    public Entry.@Nullable Noted upcomingNote() {
        return replay.upcomingNote();
    }

    @Override
    public void remark(Entry.Remark remark) {
        page.add(remark);
    }

    @Override
    public void opened(StreamRef stream) {
        of(stream);
    }

    private void begin(Entry.Invoked call) {
        if (call.invocation() == cutStream.invocation()) {
            if (call.isWithdrawn()) {
                throw Cut.neverRan();
            }
            of(StreamRef.outcomeOf(call.invocation()));
        }
    }

    private Entry.Arrived arrive(Entry.Arrived recorded) {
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
        if (withheldUpTo >= 0
                && input.equals(cutStream)
                && (position == cut || Math.min(position + countMax, withheldUpTo) > cut)) {
            throw new Reached();
        }
    }

    @Override
    public boolean take(Entry.Step step) {
        recall(step);
        return false;
    }

    @Override
    public <S extends Entry.Step> S recall(S step) {
        if (replay.isOver()) {
            throw reachEnd();
        }
        if (isPastTheCut(step)) {
            throw new Reached();
        }
        S recorded = replay.check(step);
        page.add(recorded);
        switch (step) {
            case Entry.Moved(StreamRef stream, long count) when isTracked(stream) -> of(stream).moved += count;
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
                    case Entry.Moved(StreamRef stream, long count) ->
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

    @Override
    public void record(Entry.Event event) {
        throw new IllegalStateException("A rehearsal ends with the journal");
    }

    private StreamProgress of(StreamRef stream) {
        return progress.computeIfAbsent(stream, _ -> new StreamProgress());
    }

    private void finishPage() {
        byte[] bytes = page.finish();
        if (bytes.length > 0) {
            onPage.accept(bytes.length);
            pages.add(bytes);
        }
    }

    Cut finish(long revision) {
        finishPage();
        return new Cut(cutStream, cut, new ReplayStart(era.afterInvocation(), revision, 0), pages, progress, whole);
    }
}
