package dev.weir.engine.peer;

import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.PartitionRpc.Procedure;
import dev.weir.engine.session.Calls;
import dev.weir.engine.session.Channels;
import dev.weir.engine.stream.Endings;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.JsonBatch;
import dev.weir.protocol.streams.Messages;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a {@link Link} asks of the two streams that it joins, wherever they are. */
final class StreamMessaging {
    private static final int PAGE_BYTES = 256 * 1024;
    private static final Codec<StreamId> ID = new Codec<>(StreamId::write, StreamId::read);

    final Procedure<StreamId, Extent> extent;

    /** Waits until the stream has ended. */
    final Procedure<StreamId, Extent> ending;

    final Procedure<StreamId, Extent> cancel;

    /** Waits for what follows a position. */
    final Procedure<Place, Load> next;

    final Procedure<Write, Extent> write;

    record Extent(long tail, boolean ended) {
        private static final Codec<Extent> CODEC = new Codec<>(
                (out, extent) -> out.number(extent.tail).flag(extent.ended), in -> new Extent(in.number(), in.flag()));

        private Extent(StreamHead head) {
            this(head.tail(), head.ending() != null);
        }
    }

    record Place(StreamId stream, boolean bytes, long position) {
        private static final Codec<Place> CODEC = new Codec<>(
                (out, place) -> {
                    StreamId.write(out, place.stream);
                    out.flag(place.bytes).number(place.position);
                },
                in -> new Place(StreamId.read(in), in.flag(), in.number()));
    }

    /** The body of a page, if it has items, and the ending that follows them. */
    record Load(byte @Nullable [] body, @Nullable Ending ending) {
        private static final Codec<Load> CODEC = new Codec<>(
                (out, load) -> out.optional(load.body, Out::bytes).optional(load.ending, Endings::write),
                in -> new Load(in.<byte[]>optional(In::bytes), in.optional(Endings::read)));
    }

    record Write(Place at, Load load) {
        private static final Codec<Write> CODEC = new Codec<>(
                (out, write) -> {
                    Place.CODEC.writer().accept(out, write.at);
                    Load.CODEC.writer().accept(out, write.load);
                },
                in -> new Write(
                        Place.CODEC.reader().apply(in), Load.CODEC.reader().apply(in)));

        private @Nullable Messages messages() {
            byte[] body = load.body();
            if (body == null) {
                return null;
            }
            return at.bytes() ? Messages.ofBytes(body) : JsonBatch.splitPage(body);
        }
    }

    StreamMessaging(PartitionRpc rpc, Calls calls, Channels channels) {
        extent = rpc.define(
                "extent",
                ID,
                Extent.CODEC,
                StreamId::owner,
                id -> channels.head(id).thenApply(Extent::new));
        ending = rpc.define(
                "ending",
                ID,
                Extent.CODEC,
                StreamId::owner,
                id -> channels.watch(id, true, reader -> reader.awaitEnding().thenApply(Extent::new)));
        cancel = rpc.define(
                "cancel",
                ID,
                Extent.CODEC,
                StreamId::owner,
                id -> calls.requireAgent(id.owner())
                        .thenCompose(_ -> channels.end(id, Ending.CANCELLED))
                        .thenApply(Extent::new));
        next = rpc.define(
                "next",
                Place.CODEC,
                Load.CODEC,
                place -> place.stream().owner(),
                place -> channels.watch(
                        place.stream(),
                        place.bytes(),
                        reader -> reader.await(place.position(), PAGE_BYTES)
                                .thenApply(page -> new Load(page.isEmpty() ? null : page.body(), page.ending()))
                                .exceptionallyCompose(StreamMessaging::failIfGone)));
        write = rpc.define(
                "write",
                Write.CODEC,
                Extent.CODEC,
                each -> each.at().stream().owner(),
                each -> calls.requireAgent(each.at().stream().owner())
                        .thenCompose(_ -> channels.write(
                                each.at().stream(),
                                each.at().position(),
                                each.messages(),
                                each.load().ending()))
                        .thenApply(Extent::new));
    }

    private static CompletableFuture<Load> failIfGone(Throwable failure) {
        return RetryLoop.isGone(failure)
                ? CompletableFuture.completedFuture(new Load(null, RetryLoop.GONE))
                : CompletableFuture.failedFuture(failure);
    }
}
