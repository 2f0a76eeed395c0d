package dev.weir.engine.session;

import dev.weir.engine.access.Lease;
import dev.weir.engine.core.Cause;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.node.Partitions;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.streams.Expiry;
import dev.weir.schema.agent.Slot;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Sessions: invocations of streaming methods that go by a name. */
public final class Sessions {
    private final Partitions partitions;

    /** The state of a session, with that of its slots by the index of each. */
    public record Manifest(
            long call,
            Map<Integer, StreamHead> slots,
            @Nullable Expiry expiry,
            @Nullable Provenance fork) {}

    public Sessions(Partitions partitions) {
        this.partitions = partitions;
    }

    /**
     * Creates the session unless it exists with the same arguments and expiry. Gives true if it was created. The id of
     * one that has expired is free again, for a new invocation with new streams.
     */
    public CompletableFuture<Boolean> ensure(
            SessionName name, byte[] arguments, @Nullable Expiry expiry, @Nullable String traceparent) {
        if (name.fork() != null) {
            throw new IllegalArgumentException("A fork is not created from arguments");
        }
        return at(name, loaded -> {
            byte[] request = Invocations.digest(name.method(), arguments);
            Session found = Session.find(loaded, name.key());
            if (found != null && !found.hasExpired()) {
                requireSame(found.openTo(name).requireKept(), request, expiry);
                return false;
            }
            loaded.agents().admit(name.agent().owner(), true);
            if (found != null) {
                // Its alarm may not have rung yet, and will find the new session in its place.
                found.expire();
            }
            long invocation = Invocations.acceptLocked(
                    loaded, name.agent(), name.method(), arguments, new Cause(name.id(), traceparent));
            List<Integer> slots =
                    name.method().slots().stream().map(Slot::index).toList();
            Lease lease = Lease.startLocked(loaded, name.key(), expiry);
            Session.create(
                    loaded,
                    name.key(),
                    new SessionRecord(
                            invocation, name.agent().type().revision(), request, slots, name.principal(), lease, null));
            return true;
        });
    }

    private static void requireSame(Session session, byte[] request, @Nullable Expiry expiry) {
        if (!Arrays.equals(request, session.record().request()) || !Objects.equals(expiry, session.expiry())) {
            throw new Refusal(
                    Refusal.Reason.CONFLICT,
                    "The session exists with other arguments or another expiry. Repeat those, or use a new session id.");
        }
    }

    /** With {@code use}, this counts as a read for a sliding expiry. */
    public CompletableFuture<Manifest> describe(SessionName name, boolean use) {
        return at(name, loaded -> {
            Session session = Session.require(loaded, name).requireKept();
            Map<Integer, StreamHead> slots = new LinkedHashMap<>();
            session.slots().forEach(stream -> slots.put(stream.id().ref().index(), stream.head()));
            if (use) {
                session.used();
            }
            return new Manifest(
                    session.record().invocation(),
                    slots,
                    session.expiry(),
                    session.record().fork());
        });
    }

    /** Gives the revision whose types a session has, if there is such a session. A fork that is yet to be made has its origin's. */
    public CompletableFuture<OptionalLong> revisionOf(SessionName name) {
        LoadedPartition loaded = partitions.of(name.agent().owner());
        return loaded.partition().peek(() -> {
            Session own = Session.find(loaded, name.key());
            Session session =
                    own != null ? own : Session.find(loaded, name.inFork(null).key());
            return session == null || session.hasExpired()
                    ? OptionalLong.empty()
                    : OptionalLong.of(session.record().revision());
        });
    }

    /** Cancels the session's open streams. */
    public CompletableFuture<Boolean> cancel(SessionName name) {
        return at(name, loaded -> {
            Session.require(loaded, name).cancel();
            return true;
        });
    }

    /** Answers the alarm of a session that may have expired. Its record stays, so that an append cannot revive it. */
    public CompletableFuture<Boolean> expire(Key key) {
        LoadedPartition loaded = partitions.of(key.owner());
        return loaded.partition().submit(() -> {
            Session session = Session.find(loaded, key);
            Lease lease = session == null ? null : session.record().lease();
            if (session != null && lease != null) {
                session = session.withLease(lease.ring(loaded, key, session::hasLiveReaders));
                if (session.hasExpired()) {
                    session.expire();
                }
            }
            return true;
        });
    }

    private <T> CompletableFuture<T> at(SessionName name, Function<LoadedPartition, T> operation) {
        LoadedPartition loaded = partitions.of(name.agent().owner());
        return loaded.partition().submit(() -> operation.apply(loaded));
    }
}
