package dev.weir.engine.journal;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.store.Store;
import dev.weir.store.StoreDamagedException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;

/** The entries of one commit, with the time of the first. In a copy that is the time of the fork. */
public record JournalPage(long number, long atMillis, List<Entry> entries, int sizeBytes) {
    private static final int SCAN_PAGES = 1024;
    private static final int SCAN_BYTES = 1 << 20;

    static JournalPage of(Store.Entry stored) {
        return of(Key.trailingNumber(stored.key()), stored.value());
    }

    static JournalPage of(long number, byte[] stored) {
        In in = new In(stored);
        long atMillis = in.number();
        List<Entry> entries = new ArrayList<>();
        while (in.hasMore()) {
            entries.add(Entries.read(in));
        }
        return new JournalPage(number, atMillis, entries, stored.length);
    }

    public static Key key(Owner owner, long page) {
        return Table.JOURNALS.key(owner).fixed(page).toKey();
    }

    /** Writes over the stored page of its number, which is behind a checkpoint or has it. */
    public void replaceLocked(Partition partition, Owner owner) {
        Out page = new Out().number(atMillis);
        entries.forEach(entry -> Entries.write(page, entry));
        byte[] bytes = page.toArray();
        partition.writeLocked(
                bytes.length, batch -> batch.put(key(owner, number).bytes(), bytes));
    }

    void requireNumber(Owner owner, long expected) {
        if (number != expected) {
            throw missing(owner, expected);
        }
    }

    static StoreDamagedException missing(Owner owner, long page) {
        return In.damaged("the journal of " + owner + " lacks page " + page);
    }

    /** Returns some of the pages that are kept from a number on, and none only at the end. Blocks. */
    public static List<JournalPage> read(Store store, Owner owner, long first, int pagesMax) {
        byte[] end = Table.JOURNALS.key(owner).toKey().prefixEnd().bytes();
        return store.scan(key(owner, first).bytes(), end, Math.min(pagesMax, SCAN_PAGES), SCAN_BYTES).stream()
                .map(JournalPage::of)
                .toList();
    }

    /** Blocks. */
    public static void forEach(Store store, Owner owner, long first, Consumer<JournalPage> action) {
        forEach(store, owner, first, Long.MAX_VALUE, action);
    }

    /** Blocks. */
    public static void forEach(Store store, Owner owner, long first, long end, Consumer<JournalPage> action) {
        if (first < end) {
            Scans.forEach(store, key(owner, first), key(owner, end), stored -> action.accept(of(stored)));
        }
    }

    /** Returns the number after the last page. The store scans only forwards, so this bisects. Blocks. */
    public static long end(Store store, Owner owner) {
        long low = 0;
        long high = 1L << 40;
        while (low < high) {
            long probe = Math.min(2 * low, (low + high) >>> 1);
            List<JournalPage> found = read(store, owner, probe, 1);
            if (found.isEmpty()) {
                high = probe;
            } else {
                low = found.getFirst().number + 1;
            }
        }
        return low;
    }
}
