package dev.weir.engine.core;

import dev.weir.store.Store;
import java.util.List;
import java.util.function.Consumer;

/** Walks key ranges of any length in bounded memory. It blocks, so it never runs under a partition's lock. */
public final class Scans {
    private static final int PAGE_ENTRIES = 1024;
    private static final int PAGE_BYTES = 1 << 20;

    private Scans() {}

    public static void forEach(Store store, Key prefix, Consumer<Store.Entry> action) {
        byte[] end = prefix.prefixEnd().bytes();
        List<Store.Entry> page = store.scan(prefix.bytes(), end, PAGE_ENTRIES, PAGE_BYTES);
        while (!page.isEmpty()) {
            page.forEach(action);
            page = store.scan(new Key(page.getLast().key()).next().bytes(), end, PAGE_ENTRIES, PAGE_BYTES);
        }
    }
}
