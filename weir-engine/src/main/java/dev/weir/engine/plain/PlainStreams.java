package dev.weir.engine.plain;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.access.ForkAdmission;
import dev.weir.engine.access.Lease;
import dev.weir.engine.access.Opening;
import dev.weir.engine.access.StreamStatus;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Partition;
import dev.weir.engine.core.Platform;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.PartitionRpc;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.plain.Sources.Heritage;
import dev.weir.engine.stream.MessageBorders;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.ForkPoint;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.protocol.streams.Messages;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Creates, forks and expires plain streams. */
public final class PlainStreams {
    /** How long the making of a fork may take before its hold is released. */
    private static final long FORKING_MILLIS_MAX = 60_000;

    private final Partitions partitions;
    private final ForkAdmission admission;
    private final Holds holds;
    private final Sources sources;

    /**
     * What a PUT asks for.
     *
     * @param contentType null for the source's, or for bytes if there is no source
     */
    public record Creation(
            PlainAddress address,
            @Nullable String contentType,
            Opening opening,
            @Nullable PlainAddress source,
            ForkPoint point) {}

    public PlainStreams(Partitions partitions, PartitionRpc rpc, ForkAdmission admission) {
        this.partitions = partitions;
        this.admission = admission;
        this.holds = new Holds(partitions, rpc);
        this.sources = new Sources(partitions, rpc, admission);
    }

    /** Gives the content type that a fork of a stream would have. */
    public CompletableFuture<String> contentTypeOf(PlainAddress source) {
        return sources.contentType.ask(source.home());
    }

    /** Creates the stream, unless one that matches the request is there. */
    public CompletableFuture<StreamStatus> ensure(Creation creation) {
        LoadedPartition loaded = partitions.of(creation.address().home());
        Platform platform = loaded.partition().platform();
        Owner data = creation.address().home().sibling(platform.randomLong(), platform.randomLong());
        PlainAddress source = creation.source();
        if (source == null) {
            return loaded.partition()
                    .submit(() -> existing(loaded, creation).orElseGet(() -> store(loaded, creation, data, null)));
        }
        return loaded.partition()
                .submit(() -> {
                    Optional<StreamStatus> existing = existing(loaded, creation);
                    if (existing.isEmpty()) {
                        admission.admit(loaded.nowMillis());
                        Holds.owe(loaded, data, source.home(), FORKING_MILLIS_MAX);
                    }
                    return existing;
                })
                .thenCompose(existing -> existing.map(CompletableFuture::completedFuture)
                        .orElseGet(() -> fork(loaded, creation, source, data)));
    }

    private CompletableFuture<StreamStatus> fork(
            LoadedPartition loaded, Creation creation, PlainAddress source, Owner data) {
        Partition partition = loaded.partition();
        CompletableFuture<Heritage> held = sources.hold.ask(new Sources.Wish(
                source.home(),
                data,
                creation.contentType(),
                creation.point(),
                loaded.nowMillis() + FORKING_MILLIS_MAX / 2));
        CompletableFuture<StreamStatus> forked = held.thenApplyAsync(
                        heritage -> {
                            MessageBorders.requireOneMessage(
                                    partition.store(), heritage.stream(), heritage.head(), heritage.point());
                            return heritage;
                        },
                        partition::runInBackground)
                .thenCompose(heritage -> partition.submit(() -> {
                    if (!Holds.canKeep(loaded, data)) {
                        Holds.owe(loaded, data, source.home(), 0);
                        throw Sources.tooSlow();
                    }
                    return existing(loaded, creation).orElseGet(() -> store(loaded, creation, data, heritage));
                }));
        // A fork that was stored has no debt left. One that was refused lets its source go before it says so.
        return forked.handle((_, _) -> true)
                .thenCompose(_ -> mayYetArrive(held)
                        ? CompletableFuture.completedFuture(false)
                        : holds.release(data).exceptionally(_ -> false))
                .thenCompose(_ -> forked);
    }

    /** Then the debt's alarm releases the hold, after the request's deadline. */
    private static boolean mayYetArrive(CompletableFuture<Heritage> held) {
        return held.isCompletedExceptionally()
                && held.exceptionNow() instanceof Refusal refusal
                && refusal.reason() == Refusal.Reason.UNAVAILABLE;
    }

    /** Returns the stream that is there, or nothing once the path is clear and the partition can write. */
    private static Optional<StreamStatus> existing(LoadedPartition loaded, Creation creation) {
        PlainStream found = PlainStream.find(loaded, creation.address().home());
        if (found == null || found.isVacant()) {
            loaded.partition().requireRoomLocked();
            if (found != null) {
                found.delete();
            }
            return Optional.empty();
        }
        if (!found.isAlive()) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The path is kept for a deleted stream until its forks are gone. Use another.");
        }
        if (!isSame(creation, found)) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The stream exists with another content type, expiry, closure or source. Repeat those, or use another path.");
        }
        return Optional.of(StreamStatus.of(found, false));
    }

    private static boolean isSame(Creation creation, PlainStream found) {
        PlainRecord.Origin origin = found.record().origin();
        Expiry expiry = creation.opening().expiry();
        if (creation.opening().closed() == found.stream().isOpen()) {
            return false;
        }
        if (creation.source() == null || origin == null) {
            return creation.source() == null
                    && origin == null
                    && MediaTypes.same(ownType(creation), found.contentType())
                    && Objects.equals(expiry, found.expiry());
        }
        Long offset = creation.point().offset();
        return origin.source().equals(creation.source().home())
                && found.accepts(creation.contentType())
                && (expiry == null || expiry.equals(found.expiry()))
                && (offset == null || offset == origin.point().anchor())
                && creation.point().fits(found.stream().head().runs())
                && creation.point().subOffset() == origin.point().subOffset();
    }

    private static String ownType(Creation creation) {
        return Objects.requireNonNullElse(creation.contentType(), MediaTypes.BYTES);
    }

    private static StreamStatus store(
            LoadedPartition loaded, Creation creation, Owner data, @Nullable Heritage heritage) {
        Opening opening = creation.opening();
        String contentType = heritage == null ? ownType(creation) : heritage.contentType();
        Messages messages = opening.messagesFor(contentType, loaded.streams().limits());
        StreamHead head = StreamHead.EMPTY;
        Expiry expiry = opening.expiry();
        PlainRecord.Origin origin = null;
        if (heritage != null) {
            head = heritage.head().forkedAt(heritage.stream(), heritage.point().cut());
            expiry = expiry == null ? heritage.expiry() : expiry;
            origin = new PlainRecord.Origin(requireNonNull(creation.source()).home(), heritage.point());
            Holds.keep(loaded, data);
        }
        Owner home = creation.address().home();
        Lease lease = Lease.startLocked(loaded, PlainStream.key(home), expiry);
        PlainRecord record = new PlainRecord(creation.address().path(), data, contentType, lease, origin, 0, false);
        PlainStream created = PlainStream.create(loaded, home, record, head);
        opening.fill(created.stream(), messages);
        return StreamStatus.of(created, true);
    }

    /** Answers the alarm of a stream that may have expired. */
    public CompletableFuture<Boolean> expire(Owner home) {
        LoadedPartition loaded = partitions.of(home);
        return loaded.partition().submit(() -> {
            PlainStream found = PlainStream.find(loaded, home);
            Lease lease = found == null || found.record().deleted()
                    ? null
                    : found.record().lease();
            if (found != null && lease != null) {
                loaded.partition().requireRoomLocked();
                if (Lease.isOver(lease.ring(loaded, PlainStream.key(home), found::hasLiveReaders), loaded)) {
                    found.delete();
                }
            }
            return true;
        });
    }

    /** Answers the alarm of a fork that may hold its source needlessly. */
    public CompletableFuture<Boolean> releaseHold(Owner fork) {
        return holds.release(fork);
    }
}
