package dev.weir.engine.journal;

import dev.weir.engine.core.Out;
import dev.weir.engine.stream.StreamRef;
import java.nio.ByteBuffer;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Encodes entries into a page. It adds up neighbouring {@link Entry.Moved} entries by stream, and the page's checkpoints to
 * one, which stands where the last of them did.
 */
public final class PageWriter {
    private final Map<StreamRef, Entry.Moved> moved = new LinkedHashMap<>();
    private final LongSupplier nowMillis;
    private Out page = new Out();
    private @Nullable Checkpoint checkpoint;
    /** Made only for a page's second checkpoint. */
    private @Nullable CheckpointMerger merger;

    private boolean whole;
    private int checkpointOffset;

    /** @param whole the checkpoint that has to be stored beside the page, if any */
    public record Page(byte[] bytes, @Nullable Checkpoint whole) {}

    public PageWriter(LongSupplier nowMillis) {
        this.nowMillis = nowMillis;
    }

    public void add(Entry entry) {
        begin();
        if (entry instanceof Entry.Moved items) {
            moved.merge(items.stream(), items, Entry.Moved::plus);
        } else {
            writeMoved();
            Entries.write(page, entry);
        }
    }

    /** Adds a checkpoint between two turns. */
    void add(Checkpoint next, boolean isWhole) {
        begin();
        if (isWhole || checkpoint == null) {
            checkpoint = next;
            merger = null;
            whole = isWhole;
        } else {
            if (merger == null) {
                merger = new CheckpointMerger();
                merger.add(checkpoint);
            }
            merger.add(next);
        }
        checkpointOffset = page.size();
    }

    private void begin() {
        if (page.size() == 0) {
            page.number(nowMillis.getAsLong());
        }
    }

    public int sizeBytes() {
        return page.size();
    }

    /** Returns the page and starts the next. */
    public Page finish() {
        writeMoved();
        Checkpoint sum = merger != null ? merger.sum(whole) : checkpoint;
        byte[] bytes = page.toArray();
        page = new Out();
        checkpoint = null;
        merger = null;
        if (sum == null) {
            return new Page(bytes, null);
        }
        Out entry = new Out();
        Entries.write(entry, new Entry.Checkpointed(whole ? null : sum));
        ByteBuffer joined = ByteBuffer.allocate(bytes.length + entry.size())
                .put(bytes, 0, checkpointOffset)
                .put(entry.toArray())
                .put(bytes, checkpointOffset, bytes.length - checkpointOffset);
        return new Page(joined.array(), whole ? sum : null);
    }

    private void writeMoved() {
        moved.values().forEach(items -> Entries.write(page, items));
        moved.clear();
    }
}
