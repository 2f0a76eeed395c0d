package dev.weir.engine.plain;

import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Scans;
import dev.weir.engine.core.Table;
import dev.weir.engine.stream.StreamHead;
import dev.weir.store.Store;
import java.util.List;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Lists the plain streams from the store. It blocks. */
public final class PlainIndex {
    private PlainIndex() {}

    public record Found(Owner home, String path, String contentType, StreamHead head) {}

    /** Returns up to {@code count} of those whose paths pass a test, in the order of their homes, starting after one. */
    public static List<Found> page(Store store, @Nullable Owner after, Predicate<String> wanted, int count) {
        return Scans.acrossPartitions(store, Table.PLAIN_STREAMS, after, count, entry -> {
            PlainRecord record = PlainRecord.CODEC.decode(entry.value());
            return record.deleted() || !wanted.test(record.path())
                    ? null
                    : new Found(
                            new Key(entry.key()).owner(),
                            record.path(),
                            record.contentType(),
                            StreamHead.load(store, PlainRecord.streamOf(record.data())));
        });
    }
}
