package dev.weir.store;

import java.util.ArrayList;
import java.util.List;

/** Collects the result of one {@link Store#scan}. Add first and ask afterwards: no limit refuses the first entry. */
final class Page {
    private final List<Store.Entry> entries = new ArrayList<>();
    private final int entriesMax;
    private final long bytesMax;
    private long bytes;

    Page(int entriesMax, long bytesMax) {
        this.entriesMax = entriesMax;
        this.bytesMax = bytesMax;
    }

    void add(byte[] key, byte[] value) {
        entries.add(new Store.Entry(key, value));
        bytes += value.length;
    }

    boolean isFull() {
        return entries.size() >= entriesMax || bytes >= bytesMax;
    }

    List<Store.Entry> entries() {
        return entries;
    }
}
