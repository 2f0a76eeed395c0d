package dev.weir.store;

import java.util.Arrays;

/** The keys as RocksDB holds them: a first byte keeps the store's bookkeeping out of its user's reach. */
final class Keys {
    static final byte USER_PREFIX = 1;

    /** Every commit sets this to its number. */
    static final byte[] LAST_COMMIT = {0, 'l'};

    /** Every commit adds one to this, so it falls behind {@link #LAST_COMMIT} if an earlier commit goes missing. */
    static final byte[] COMMIT_COUNT = {0, 'c'};

    /** What the keys of the {@link PayloadIndex} start with. */
    static final byte[] PAYLOAD_INDEX = {0, 'p'};

    private Keys() {}

    static byte[] stored(byte[] userKey) {
        var stored = new byte[1 + userKey.length];
        stored[0] = USER_PREFIX;
        System.arraycopy(userKey, 0, stored, 1, userKey.length);
        return stored;
    }

    static byte[] user(byte[] storedKey) {
        return Arrays.copyOfRange(storedKey, 1, storedKey.length);
    }
}
