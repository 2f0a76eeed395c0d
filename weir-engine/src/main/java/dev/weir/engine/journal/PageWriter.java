package dev.weir.engine.journal;

import dev.weir.engine.core.Out;
import dev.weir.engine.stream.StreamRef;
import java.util.LinkedHashMap;
import java.util.Map;

/** Encodes entries into a page, adding up the counts of neighbouring {@link Entry.Moved} entries by stream. */
public final class PageWriter {
    private final Map<StreamRef, Long> moved = new LinkedHashMap<>();
    private Out page = new Out();

    public void add(Entry entry) {
        if (entry instanceof Entry.Moved(StreamRef stream, long count)) {
            moved.merge(stream, count, Long::sum);
        } else {
            writeMoved();
            Entries.write(page, entry);
        }
    }

    public int sizeBytes() {
        return page.size();
    }

    /** Returns the page and starts the next. */
    public byte[] finish() {
        writeMoved();
        byte[] bytes = page.toArray();
        page = new Out();
        return bytes;
    }

    private void writeMoved() {
        moved.forEach((stream, count) -> Entries.write(page, new Entry.Moved(stream, count)));
        moved.clear();
    }
}
