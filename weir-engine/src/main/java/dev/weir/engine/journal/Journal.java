package dev.weir.engine.journal;

import dev.weir.engine.core.DirtyState;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.store.Batch;
import org.jspecify.annotations.Nullable;

/** An agent's own history: it replays what is stored, then records what follows, one page for each commit. */
public final class Journal extends DirtyState implements History {

    private final Partition partition;
    private final Owner owner;
    private final Runnable onCaughtUp;
    private final PageWriter page;
    private @Nullable Replay replay;
    private long pages;
    private long work;

    public Journal(Partition partition, Owner owner, long firstPage, Runnable onCaughtUp) {
        this.partition = partition;
        this.owner = owner;
        this.onCaughtUp = onCaughtUp;
        this.page = new PageWriter(partition.platform()::nowMillis);
        this.replay = new Replay(partition, owner, firstPage);
    }

    @Override
    public boolean isReplaying() {
        return replay != null;
    }

    @Override
    public Entry.@Nullable Event nextRecorded() {
        if (replay == null) {
            return null;
        }
        Entry.Event event = replay.nextEvent();
        leaveIfOver(replay);
        return event;
    }

    @Override
    public void record(Entry.Event event) {
        add(event);
    }

    @Override
    public void remark(Entry.Remark remark) {
        if (replay == null) {
            add(remark);
        }
    }

    @Override
    public boolean isLive() {
        return replay == null;
    }

    @Override
    public boolean take(Entry.Step step) {
        boolean isNew = replay == null;
        recall(step);
        return isNew;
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
    public Entry.@Nullable Noted upcomingNote() {
        return replay == null ? null : replay.upcomingNote();
    }

    /** Records an event that no task sees, between two turns. */
    public void recordTurn(Entry.Event event) {
        add(event);
        add(new Entry.Idle());
    }

    /** How many steps and items a replay would take. */
    public long work() {
        return work;
    }

    /** The number of the next page, once the journal is live and durable. */
    public long pages() {
        return pages;
    }

    /** Deletes a journal that is live, durable and never used again. */
    public void erase() {
        partition.writeLocked(0, batch -> {
            for (long number = 0; number < pages; number++) {
                batch.delete(Replay.pageKey(owner, number).toArray());
            }
        });
    }

    private void leaveIfOver(Replay past) {
        if (past.isOver()) {
            pages = past.pages();
            replay = null;
            onCaughtUp.run();
        }
    }

    private void add(Entry entry) {
        int before = page.sizeBytes();
        page.add(entry);
        partition.changedLocked(this, page.sizeBytes() - before);
    }

    @Override
    protected void seal(Batch batch) {
        batch.put(Replay.pageKey(owner, pages++).toArray(), page.finish());
    }
}
