package dev.weir.engine.plain;

import dev.weir.engine.access.Lease;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.protocol.streams.ForkPoint;
import org.jspecify.annotations.Nullable;

/**
 * The stream that is at a path now.
 *
 * @param data owns the stream's items. It is new each time the path is used, and in the path's partition.
 * @param forks how many forks hold this stream. While there are any, deleting it leaves it in place as {@code deleted}.
 */
record PlainRecord(
        String path,
        Owner data,
        String contentType,
        @Nullable Lease lease,
        @Nullable Origin origin,
        int forks,
        boolean deleted) {

    /** Where a fork came from: the owner of its source's path, and the settled point. */
    record Origin(Owner source, ForkPoint point) {
        private static void write(Out out, Origin origin) {
            Owner.write(out, origin.source);
            out.number(origin.point.anchor()).number(origin.point.subOffset());
        }

        private static Origin read(In in) {
            return new Origin(Owner.read(in), new ForkPoint(in.number(), in.number()));
        }
    }

    static final Codec<PlainRecord> CODEC = new Codec<>(
            (out, record) -> {
                Owner.write(out.text(record.path), record.data);
                out.text(record.contentType)
                        .optional(record.lease, Lease::write)
                        .optional(record.origin, Origin::write)
                        .number(record.forks)
                        .flag(record.deleted);
            },
            in -> new PlainRecord(
                    in.text(),
                    Owner.read(in),
                    in.text(),
                    in.optional(Lease::read),
                    in.optional(Origin::read),
                    (int) in.number(),
                    in.flag()));

    static StreamId streamOf(Owner data) {
        return new StreamId(data, new StreamRef(0, 0));
    }

    PlainRecord withLease(Lease renewed) {
        return new PlainRecord(path, data, contentType, renewed, origin, forks, deleted);
    }

    PlainRecord withForks(int count) {
        return new PlainRecord(path, data, contentType, lease, origin, count, deleted);
    }

    PlainRecord asDeleted() {
        return new PlainRecord(path, data, contentType, lease, origin, forks, true);
    }
}
