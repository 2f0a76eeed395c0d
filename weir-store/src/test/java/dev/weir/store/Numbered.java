package dev.weir.store;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.ByteBuffer;
import java.util.List;
import java.util.Random;

/** Commits whose contents follow from their number, so that any process can check what another one wrote. */
record Numbered(int valueBytes) {
    /** About the largest that go through RocksDB's log. */
    static final Numbered LARGE_IN_LOG = new Numbered(60 * 1024);

    static final Numbered IN_PAYLOAD_FILES = new Numbered(256 * 1024);

    private static final byte[] LATEST = {-1};

    static byte[] key(int number) {
        return ByteBuffer.allocate(Integer.BYTES).putInt(number).array();
    }

    static int latest(Store store) {
        var latest = store.get(LATEST);
        return latest == null ? 0 : ByteBuffer.wrap(latest).getInt();
    }

    static List<Store.Entry> entries(Store store) {
        return store.scan(key(0), LATEST, Integer.MAX_VALUE, Long.MAX_VALUE);
    }

    byte[] value(int number) {
        var value = new byte[valueBytes];
        new Random(number).nextBytes(value);
        return value;
    }

    int commitNext(Store store) {
        int number = latest(store) + 1;
        store.commit(new Batch().put(key(number), value(number)).put(LATEST, key(number)));
        return number;
    }

    /** Asserts that the store holds commits 1 to n, each whole, and nothing else; returns n. */
    int verify(Store store) {
        var entries = entries(store);
        assertThat(entries.size()).isEqualTo(latest(store));
        for (int number = 1; number <= entries.size(); number++) {
            assertThat(entries.get(number - 1).key()).isEqualTo(key(number));
            assertThat(entries.get(number - 1).value()).isEqualTo(value(number));
        }
        return entries.size();
    }
}
