package dev.weir.engine.plain;

import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.access.Lease;
import dev.weir.engine.core.Codec;
import dev.weir.engine.core.In;
import dev.weir.engine.core.Out;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.stream.StreamHead;
import dev.weir.engine.stream.StreamId;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.MediaTypes;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What a fork asks of the plain stream that it is made from, which may be on another node. */
final class Sources {
    final PartitionRpc.Procedure<Wish, Heritage> hold;
    final PartitionRpc.Procedure<Owner, String> contentType;

    private final Partitions partitions;
    private final ForkAdmission admission;

    /** @param deadlineMillis after this, a request that was held up on its way could follow the hold's release */
    record Wish(Owner source, Owner fork, @Nullable String contentType, ForkPoint point, long deadlineMillis) {
        private static final Codec<Wish> CODEC = new Codec<>(
                (out, wish) -> {
                    Owner.write(out, wish.source);
                    Owner.write(out, wish.fork);
                    out.optional(wish.contentType, Out::text)
                            .optional(wish.point.offset(), Out::number)
                            .number(wish.point.subOffset())
                            .optional(wish.point.run(), Out::fixed)
                            .number(wish.deadlineMillis);
                },
                in -> new Wish(
                        Owner.read(in),
                        Owner.read(in),
                        in.optional(In::text),
                        new ForkPoint(in.optional(In::number), in.number(), in.optional(In::fixed)),
                        in.number()));
    }

    /** What a fork takes over from its source. */
    record Heritage(
            StreamId stream,
            StreamHead head,
            String contentType,
            @Nullable Expiry expiry,
            ForkPoint point) {
        private static final Codec<Heritage> CODEC = new Codec<>(
                (out, heritage) -> {
                    StreamId.write(out, heritage.stream);
                    out.bytes(StreamHead.CODEC.encode(heritage.head))
                            .text(heritage.contentType)
                            .optional(heritage.expiry, Lease::writeExpiry)
                            .number(heritage.point.anchor())
                            .number(heritage.point.subOffset());
                },
                in -> new Heritage(
                        StreamId.read(in),
                        StreamHead.CODEC.decode(in.bytes()),
                        in.text(),
                        in.optional(Lease::readExpiry),
                        new ForkPoint(in.number(), in.number())));
    }

    Sources(Partitions partitions, PartitionRpc rpc, ForkAdmission admission) {
        this.partitions = partitions;
        this.admission = admission;
        this.hold = rpc.define("hold", Wish.CODEC, Heritage.CODEC, Wish::source, this::holdHere);
        this.contentType = rpc.define(
                "content-type",
                new Codec<>(Owner::write, Owner::read),
                new Codec<>(Out::text, In::text),
                home -> home,
                home -> {
                    LoadedPartition loaded = partitions.of(home);
                    return loaded.partition().submit(() -> {
                        PlainStream found = PlainStream.find(loaded, home);
                        return found == null ? MediaTypes.BYTES : found.contentType();
                    });
                });
    }

    static Refusal tooSlow() {
        return new Refusal(Refusal.Reason.UNAVAILABLE, "Making the fork took too long. Retry.");
    }

    private CompletableFuture<Heritage> holdHere(Wish wish) {
        LoadedPartition loaded = partitions.of(wish.source());
        return loaded.partition().submit(() -> {
            PlainStream source = PlainStream.find(loaded, wish.source());
            if (source == null || source.isVacant()) {
                throw new Refusal(Refusal.Reason.NOT_FOUND, "Stream-Forked-From names no stream. Check its path.");
            }
            if (!source.isAlive()) {
                throw new Refusal(Refusal.Reason.CONFLICT, "The source was deleted, so it cannot be forked.");
            }
            if (!source.accepts(wish.contentType())) {
                throw new Refusal(
                        Refusal.Reason.CONFLICT,
                        "A fork has its source's content type. Send " + source.contentType() + ", or none.");
            }
            if (loaded.nowMillis() > wish.deadlineMillis()) {
                throw tooSlow();
            }
            StreamHead head = source.stream().head();
            ForkPoint point = wish.point().within(head.tail(), head.runs());
            admission.requireRoom(source.record().forks());
            loaded.partition().requireRoomLocked();
            Holds.take(source, wish.fork());
            return new Heritage(source.stream().id(), head, source.contentType(), source.expiry(), point);
        });
    }
}
