package dev.weir.engine.journal;

import dev.weir.engine.core.Changing;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.store.Batch;
import org.jspecify.annotations.Nullable;

/** An agent's own history: it replays what is stored, then records what follows, one page for each commit. */
public final class Journal extends Changing implements History {
    private static final int ENTRY_BYTES = 16;

    private final Partition partition;
    private final Owner owner;
    private final Runnable onCaughtUp;
    private final PageWriter page = new PageWriter();
    private @Nullable Replay replay;
    private long pages;

    public Journal(Partition partition, Owner owner, Runnable onCaughtUp) {
        this.partition = partition;
        this.owner = owner;
        this.onCaughtUp = onCaughtUp;
        this.replay = new Replay(partition, owner);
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
        add(event, ENTRY_BYTES + (event instanceof Entry.Invoked call ? call.arguments().length : 0));
    }

    @Override
    public boolean take(Entry.Step step) {
        if (replay == null) {
            add(step, step instanceof Entry.Moved ? 0 : ENTRY_BYTES);
            return true;
        }
        replay.check(step);
        leaveIfOver(replay);
        return false;
    }

    private void leaveIfOver(Replay past) {
        if (past.isOver()) {
            pages = past.pages();
            replay = null;
            onCaughtUp.run();
        }
    }

    private void add(Entry entry, int bytes) {
        partition.changedLocked(this, bytes);
        page.add(entry);
    }

    @Override
    protected void seal(Batch batch) {
        batch.put(Replay.pageKey(owner, pages++).toArray(), page.finish());
    }
}
