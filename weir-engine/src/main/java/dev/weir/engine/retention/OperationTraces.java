package dev.weir.engine.retention;

import dev.weir.engine.core.Owner;
import dev.weir.engine.journal.Checkpoint;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.journal.StoredJournal;
import dev.weir.engine.operation.Memos;
import dev.weir.engine.stream.StreamRef;
import dev.weir.store.Store;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.OptionalLong;
import org.jspecify.annotations.Nullable;

/**
 * Finds what the effects and the awaited calls of one call have left behind a checkpoint. Only a replay reads that, and it may be
 * a copy of the call's items. It reads the journal of the call's lifetime, and blocks.
 */
final class OperationTraces {
    private final Store store;
    private final Owner owner;
    private final long call;
    private final long lastOperation;

    /** The call's operations, counted from {@link #firstOperation}. */
    private final BitSet operations = new BitSet();

    private long firstOperation = -1;
    private long nextPage;
    private long endPage;
    private boolean inOwnTurn;
    private boolean done;

    /**
     * @param pages as they are without the outcomes
     * @param mayHaveStreams numbers of operations
     */
    record Found(List<JournalPage> pages, List<Long> mayHaveStreams, List<Entry.Linked> callees) {}

    OperationTraces(Store store, StoredJournal latest, long call) {
        Checkpoint checkpoint = latest.checkpoint();
        this.store = store;
        this.owner = latest.owner();
        this.call = call;
        // Without a checkpoint, the page starts with a snapshot of format 1.
        this.lastOperation = checkpoint == null ? Long.MAX_VALUE : checkpoint.lastOperation();
        this.endPage = latest.firstPage() + (checkpoint == null ? 0 : 1);
        this.nextPage = ReplayStart.beforeCall(store, owner, call).page();
    }

    /** Reads on, as far as one scan goes. Returns null at the end. */
    @Nullable
    Found next() {
        List<JournalPage> pages =
                nextPage < endPage ? JournalPage.read(store, owner, nextPage, Integer.MAX_VALUE) : List.of();
        if (pages.isEmpty()) {
            return null;
        }
        Found found = new Found(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (JournalPage page : pages) {
            nextPage = page.number() + 1;
            if (page.number() < endPage) {
                take(page, found);
            }
        }
        return found;
    }

    private void take(JournalPage page, Found found) {
        List<Entry> kept = new ArrayList<>(page.entries());
        for (int i = 0; i < kept.size(); i++) {
            if (kept.get(i) instanceof Entry.Event event) {
                inOwnTurn = isOwn(event);
            }
            switch (kept.get(i)) {
                case Entry.Began began -> take(began, found);
                case Entry.Finished finished
                when isOwn(finished.operation()) && finished.outcome().length > 0 ->
                    kept.set(i, new Entry.Erased(finished.operation()));
                case Entry.Linked linked
                when isOwn(linked.operation()) -> found.callees().add(linked);
                case Entry.Done(long over) when over == call -> done = true;
                // An operation can outlast its call, but not a checkpoint.
                case Entry.Checkpointed _, Entry.Snapshot _ when done -> endPage = page.number();
                default -> {}
            }
        }
        if (!kept.equals(page.entries())) {
            found.pages().add(new JournalPage(page.number(), page.atMillis(), kept, page.sizeBytes()));
        }
    }

    /** Where the memo does not name a call, the operation counts for the one whose event began the turn. */
    private void take(Entry.Began began, Found found) {
        OptionalLong by = Memos.callOf(began);
        if (began.operation() <= lastOperation
                && began.kind() != Entry.Kind.FORK
                && (by.isPresent() ? by.getAsLong() == call : inOwnTurn)) {
            firstOperation = firstOperation < 0 ? began.operation() : firstOperation;
            operations.set(Math.toIntExact(began.operation() - firstOperation));
            if (began.kind() == Entry.Kind.STREAMING_EFFECT || began.kind() == Entry.Kind.CALL) {
                found.mayHaveStreams().add(began.operation());
            }
        }
    }

    private boolean isOwn(Entry.Event event) {
        return switch (event) {
            case Entry.Invoked invoked -> invoked.invocation() == call;
            case Entry.Arrived arrived -> isOwn(arrived.input());
            case Entry.Cancelled(StreamRef output) -> isOwn(output);
            case Entry.Resumed(StreamRef task) -> isOwn(task);
            case Entry.TimedOut(StreamRef task) -> isOwn(task);
            case Entry.OperationEvent other -> isOwn(other.operation());
            default -> false;
        };
    }

    private boolean isOwn(StreamRef stream) {
        return stream.isOfOperation() ? isOwn(-stream.invocation()) : stream.invocation() == call;
    }

    private boolean isOwn(long operation) {
        return firstOperation >= 0
                && operation >= firstOperation
                && operations.get(Math.toIntExact(operation - firstOperation));
    }
}
