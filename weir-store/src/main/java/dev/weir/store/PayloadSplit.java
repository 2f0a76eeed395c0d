package dev.weir.store;

import java.io.IOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;

/**
 * What RocksDB gets of a commit once its large values are in a payload file.
 *
 * @param own the record of the {@link PayloadIndex}, if any
 */
record PayloadSplit(List<Batch.Change> changes, List<Batch.Change> own, long payloadBytes) {
    private static final int VALUE_BYTES_MIN = 4096;

    /** The file takes a sync of its own, which costs more than writing less than this twice. */
    private static final int COMMIT_BYTES_MIN = 64 * 1024;

    private static final long COMMIT_BYTES_MAX = 1L << 30;

    /** Writes the payloads, if the commit has enough of them. */
    static PayloadSplit of(List<Batch.Change> changes, PayloadFiles files) throws IOException {
        long bytes = 0;
        boolean mimics = false;
        for (Batch.Change change : changes) {
            if (change instanceof Batch.Put put && isPayload(put)) {
                bytes += put.value().length;
                mimics |= put.value().length < VALUE_BYTES_MIN;
            }
        }
        if (bytes > COMMIT_BYTES_MAX) {
            throw new StoreException("A commit of " + bytes + " bytes is over the limit of 1 GiB. Split it.");
        }
        return bytes >= COMMIT_BYTES_MIN || mimics ? always(changes, files) : new PayloadSplit(changes, List.of(), 0);
    }

    private static boolean isPayload(Batch.Put put) {
        return put.value().length >= VALUE_BYTES_MIN || PayloadRef.of(put.value()) != null;
    }

    private static PayloadSplit always(List<Batch.Change> changes, PayloadFiles files) throws IOException {
        List<byte[]> keys = new ArrayList<>();
        List<byte[]> values = new ArrayList<>();
        for (Batch.Change change : changes) {
            if (change instanceof Batch.Put put && isPayload(put)) {
                keys.add(put.key());
                values.add(put.value());
            }
        }
        List<PayloadRef> refs = files.append(values);
        Iterator<PayloadRef> next = refs.iterator();
        List<Batch.Change> rest = new ArrayList<>(changes.size());
        for (Batch.Change change : changes) {
            rest.add(
                    change instanceof Batch.Put put && isPayload(put)
                            ? new Batch.Put(put.key(), next.next().encode())
                            : change);
        }
        byte[] record = PayloadIndex.key(refs.getFirst().file(), refs.getFirst().offset());
        return new PayloadSplit(
                rest,
                List.of(new Batch.Put(record, PayloadIndex.encode(keys))),
                refs.stream().mapToLong(PayloadRef::length).sum());
    }
}
