package dev.weir.engine.journal;

import dev.weir.engine.core.DirtyState;
import dev.weir.engine.core.NotReady;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.store.Batch;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** An agent's own history: it replays what is stored, then records what follows, one page for each commit. */
public final class Journal extends DirtyState implements History {
    private final Partition partition;
    private final Owner owner;
    private final long revision;
    private final long firstInvocation;
    private final ErasureWatch erasures;
    private final Runnable onWrite;
    private final Runnable beforeUnfinishedTurn;
    private final PageWriter page;
    private final CompletableFuture<Boolean> caughtUp = new CompletableFuture<>();
    private @Nullable Replay replay;
    private long pages;
    private long bytesSinceStart;
    private long work;
    private boolean hasStretch;
    private boolean isAudited;
    private boolean endsWithWhole;
    private boolean hasWhole;
    /** Given if the latest whole checkpoint goes when the next is stored. */
    private ReplayStart.@Nullable Provisional provisional;
    /** The page of such a one that is stored, or -1. */
    private long provisionalPage = -1;

    /**
     * @param onWrite runs before each entry is added, so what it changes is in the same commit
     * @param beforeUnfinishedTurn may throw {@link NotReady}, to keep the code from a turn that it did not finish before
     */
    public Journal(
            Partition partition,
            StoredJournal stored,
            long revision,
            ErasureWatch erasures,
            Runnable onWrite,
            Runnable beforeUnfinishedTurn) {
        this.beforeUnfinishedTurn = beforeUnfinishedTurn;
        this.partition = partition;
        this.owner = stored.owner();
        this.revision = revision;
        this.erasures = erasures;
        this.onWrite = onWrite;
        this.page = new PageWriter(partition.platform()::nowMillis);
        this.replay = new Replay(partition, stored);
        this.pages = stored.endPage();
        this.bytesSinceStart = stored.sizeBytes();
        this.hasStretch = !stored.stretch().isEmpty();
        this.isAudited = stored.stretch().isAudited();
        this.firstInvocation = stored.start().lastInvocation() + 1;
        this.hasWhole = stored.start().hasCheckpoint() || stored.checkpoint() != null;
        this.endsWithWhole = stored.start().hasCheckpoint() && stored.start().page() == stored.firstPage();
    }

    /** Completes, under the lock, when the replay is over. */
    public CompletableFuture<Boolean> caughtUp() {
        return caughtUp;
    }

    @Override
    public boolean isLive() {
        return replay == null;
    }

    @Override
    public Entry.@Nullable Event nextRecorded() {
        if (replay == null) {
            return null;
        }
        if (replay.isAtUnfinishedTurn()) {
            beforeUnfinishedTurn.run();
        }
        Entry.Event event = replay.nextEvent();
        leaveIfOver(replay);
        return event;
    }

    @Override
    public void record(Entry.Event event) {
        work++;
        add(event);
    }

    @Override
    public void remark(Entry.Remark remark) {
        if (replay == null) {
            add(remark);
            isAudited |= remark instanceof Entry.Audited;
        }
    }

    @Override
    public <S extends Entry.Step> S recall(S step) {
        work += step instanceof Entry.Moved moved ? moved.count() : 1;
        if (replay == null) {
            add(step);
            return step;
        }
        S recorded = replay.check(step);
        leaveIfOver(replay);
        return recorded;
    }

    @Override
    public @Nullable Entry upcoming() {
        return replay == null ? null : replay.upcoming();
    }

    /** Records a checkpoint between two turns, in the page, as the changes since the one before. */
    public void recordChanges(Checkpoint changes) {
        endsWithWhole = false;
        record(changes, false);
    }

    /**
     * Records a whole checkpoint between two turns. A provisional one goes when the next is stored, so no changes may build on
     * it. Any other stays, for forks to start from, until retention removes it.
     */
    public void recordWhole(Checkpoint whole, ReplayStart.@Nullable Provisional replaceable) {
        endsWithWhole = page.sizeBytes() == 0;
        hasWhole = true;
        provisional = replaceable;
        bytesSinceStart = 0;
        record(whole, true);
    }

    private void record(Checkpoint checkpoint, boolean isWhole) {
        onWrite.run();
        erasures.checkpointed();
        page.add(checkpoint, isWhole);
        partition.changedLocked(this, checkpoint.sizeBytes());
        hasStretch = false;
        isAudited = true;
    }

    /** Has the next whole checkpoint replace the provisional one that the agent was loaded from. */
    public void takeOver(ReplayStart start) {
        provisional = start.provisional();
        provisionalPage = start.page();
    }

    /** How many steps and items there have been since the agent was loaded, those replayed included. */
    public long work() {
        return work;
    }

    /** How much a load would read after the last whole checkpoint. */
    public long bytesSinceStart() {
        return bytesSinceStart;
    }

    /** Whether a load would have to replay anything. */
    public boolean hasStretch() {
        return hasStretch;
    }

    /** Whether no turn has followed the last checkpoint or audit. */
    public boolean isAudited() {
        return isAudited;
    }

    /** Whether the last checkpoint is a whole one, with no turn before it on its page. */
    public boolean endsWithWhole() {
        return endsWithWhole;
    }

    public boolean isProvisional() {
        return provisional != null;
    }

    /** Deletes a journal that is live, durable and never used again, with its starts. */
    public void erase() {
        partition.writeLocked(0, batch -> {
            for (long number = 0; number < pages; number++) {
                batch.delete(JournalPage.key(owner, number).bytes());
                if (hasWhole) {
                    ReplayStart.deleteCheckpoint(batch, owner, number);
                }
            }
            batch.delete(ReplayStart.key(owner, 0, false).bytes())
                    .delete(ReplayStart.format1Key(owner, firstInvocation).bytes());
        });
    }

    private void leaveIfOver(Replay past) {
        if (past.isOver()) {
            replay = null;
            caughtUp.complete(true);
        }
    }

    private void add(Entry entry) {
        onWrite.run();
        int before = page.sizeBytes();
        page.add(entry);
        partition.changedLocked(this, page.sizeBytes() - before);
        if (!(entry instanceof Entry.Remark)) {
            hasStretch = true;
            isAudited = false;
        }
    }

    @Override
    protected void seal(Batch batch) {
        PageWriter.Page sealed = page.finish();
        Checkpoint whole = sealed.whole();
        if (whole != null) {
            new ReplayStart(pages, revision, whole.lastInvocation(), true, 0, provisional).write(batch, owner, whole);
            if (provisionalPage >= 0 && !erasures.keeps(provisionalPage)) {
                ReplayStart.deleteCheckpoint(batch, owner, provisionalPage);
            }
            provisionalPage = provisional != null ? pages : -1;
        }
        bytesSinceStart += sealed.bytes().length;
        batch.put(JournalPage.key(owner, pages++).bytes(), sealed.bytes());
    }

    /** Makes a checkpoint the end of a journal that nothing else is writing, and its start on another revision. */
    public static void moveLocked(Partition partition, StoredJournal stored, Checkpoint whole, long revision) {
        PageWriter page = new PageWriter(partition.platform()::nowMillis);
        page.add(new Entry.Revised(whole.lastInvocation(), revision));
        page.add(new Entry.Idle());
        page.add(new Entry.Checkpointed(null));
        byte[] bytes = page.finish().bytes();
        partition.writeLocked(
                bytes.length,
                batch -> batch.put(
                        JournalPage.key(stored.owner(), stored.endPage()).bytes(), bytes));
        stored.only(whole).startOn(revision).storeLocked(partition, stored.owner(), whole);
    }
}
