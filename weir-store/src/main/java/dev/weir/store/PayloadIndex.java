package dev.weir.store;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.rocksdb.RocksDBException;

/**
 * Lists the keys whose values went into each payload file, with one record for each commit. Such a value is live for as long as
 * its key still refers to that file.
 */
final class PayloadIndex {
    private PayloadIndex() {}

    /** The records of a file lie from here up to the start of the next file's. */
    static byte[] start(int file) {
        return key(file, 0);
    }

    static byte[] key(int file, int offset) {
        return ByteBuffer.allocate(Keys.PAYLOAD_INDEX.length + 2 * Integer.BYTES)
                .put(Keys.PAYLOAD_INDEX)
                .putInt(file)
                .putInt(offset)
                .array();
    }

    static byte[] encode(List<byte[]> keys) {
        ByteBuffer out = ByteBuffer.allocate(
                keys.stream().mapToInt(key -> Integer.BYTES + key.length).sum());
        keys.forEach(key -> out.putInt(key.length).put(key));
        return out.array();
    }

    static List<PayloadCollector.Live> liveIn(Database database, int file) throws IOException, RocksDBException {
        Map<PayloadRef, PayloadCollector.Live> live = new LinkedHashMap<>();
        database.scan(start(file), start(file + 1), null, (_, record) -> {
            for (byte[] key : decode(record)) {
                PayloadRef ref = PayloadRef.of(database.get(key));
                if (ref != null && ref.file() == file) {
                    live.put(ref, new PayloadCollector.Live(key, ref));
                }
            }
            return true;
        });
        return List.copyOf(live.values());
    }

    private static List<byte[]> decode(byte[] record) {
        List<byte[]> keys = new ArrayList<>();
        for (ByteBuffer in = ByteBuffer.wrap(record); in.hasRemaining(); ) {
            keys.add(new byte[in.getInt()]);
            in.get(keys.getLast());
        }
        return keys;
    }
}
