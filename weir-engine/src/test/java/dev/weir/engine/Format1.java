package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Table;
import dev.weir.engine.journal.Entry;
import dev.weir.engine.journal.JournalPage;
import dev.weir.engine.journal.PageWriter;
import dev.weir.engine.journal.ReplayStart;
import dev.weir.engine.operation.Memos;
import dev.weir.store.Batch;
import dev.weir.store.MemoryStore;
import dev.weir.store.Store;
import java.util.Arrays;

/** Turns what an engine without checkpoints has stored into what format 1 would have: no digests, and its own starts. */
final class Format1 {
    private Format1() {}

    static void rewrite(MemoryStore disk) {
        Batch batch = new Batch();
        for (Store.Entry stored : disk.scan(new byte[0], new byte[] {-1, -1}, Integer.MAX_VALUE, Long.MAX_VALUE)) {
            Key key = new Key(stored.key());
            switch (Table.of(key)) {
                case MIGRATED, ERASURES -> batch.delete(stored.key());
                case LIFECYCLES -> {
                    if (stored.value().length > 0) {
                        batch.delete(stored.key());
                    }
                }
                case REPLAY_STARTS -> {
                    ReplayStart start = ReplayStart.latest(disk, key.owner());
                    assertThat(start.hasCheckpoint()).isFalse();
                    batch.delete(stored.key())
                            .put(
                                    ReplayStart.format1Key(key.owner(), start.lastInvocation() + 1)
                                            .bytes(),
                                    new Out()
                                            .number(start.revision())
                                            .number(start.page())
                                            .toArray());
                }
                case JOURNALS ->
                    batch.put(
                            stored.key(),
                            withoutDigests(JournalPage.read(disk, key.owner(), Key.trailingNumber(stored.key()), 1)
                                    .getFirst()));
                default -> {}
            }
        }
        disk.commit(batch);
    }

    private static byte[] withoutCall(Entry.Began began) {
        return Memos.callOf(began).isPresent() ? Arrays.copyOf(began.memo(), 32) : began.memo();
    }

    private static byte[] withoutDigests(JournalPage page) {
        PageWriter writer = new PageWriter(page::atMillis);
        // A page that held only an audit must not be empty.
        writer.add(new Entry.Done(0));
        for (Entry entry : page.entries()) {
            switch (entry) {
                case Entry.Moved e -> writer.add(new Entry.Moved(e.stream(), e.count(), 0));
                case Entry.Began e ->
                    writer.add(new Entry.Began(e.operation(), e.kind(), e.target(), withoutCall(e), 0));
                case Entry.Audited _, Entry.Linked _ -> {}
                default -> writer.add(entry);
            }
        }
        return writer.finish().bytes();
    }
}
