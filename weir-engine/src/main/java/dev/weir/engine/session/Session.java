package dev.weir.engine.session;

import dev.weir.engine.access.Lease;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.journal.ErasureRequest;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamId;
import dev.weir.engine.stream.StreamRef;
import dev.weir.engine.stream.TrimPoint;
import dev.weir.protocol.streams.Ending;
import dev.weir.protocol.streams.Expiry;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A session that was looked up. Valid while the partition's lock is held. */
record Session(LoadedPartition loaded, Key key, SessionRecord record) {
    /** Returns what is stored under a key, be it expired or somebody else's. */
    static @Nullable Session find(LoadedPartition loaded, Key key) {
        SessionRecord record = loaded.partition().records().get(key, SessionRecord.CODEC);
        return record == null ? null : new Session(loaded, key, record);
    }

    static Session require(LoadedPartition loaded, SessionName name) {
        Session session = find(loaded, name.key());
        if (session == null) {
            throw new Refusal(
                    Refusal.Reason.NOT_FOUND,
                    name.fork() == null
                            ? "There is no session " + name.id() + ". Create it first, with a PUT to its URL."
                            : "The session has no fork " + name.fork() + ". Create it with a PUT to one of its slots.");
        }
        return session.openTo(name);
    }

    static Session create(LoadedPartition loaded, Key key, SessionRecord record) {
        loaded.partition().records().put(key, SessionRecord.CODEC, record);
        return new Session(loaded, key, record);
    }

    /** Refuses unless the session is alive and the asker's. One that anybody can read is no place for a user's data. */
    Session openTo(SessionName name) {
        if (hasExpired()) {
            throw new Refusal(Refusal.Reason.EXPIRED, "The session has expired. Start a new one.");
        }
        if (!Objects.equals(record.principal(), name.principal())) {
            throw new Refusal(
                    Refusal.Reason.FORBIDDEN, "The session belongs to someone else. Use a session id of your own.");
        }
        return this;
    }

    /** Refuses if retention has removed it. Its record stays, so that its URLs never start afresh. */
    Session requireKept() {
        if (TrimPoint.of(loaded.partition(), owner()).covers(StreamRef.outcomeOf(record.invocation()))) {
            throw TrimPoint.passed();
        }
        return this;
    }

    boolean hasExpired() {
        return Lease.isOver(record.lease(), loaded);
    }

    @Nullable
    Expiry expiry() {
        return Lease.expiryOf(record.lease());
    }

    Owner owner() {
        return key.owner();
    }

    Stream stream(int index) {
        return loaded.streams().get(new StreamId(owner(), new StreamRef(record.invocation(), index)));
    }

    Stream slot(int index) {
        if (!record.slots().contains(index)) {
            throw new Refusal(Refusal.Reason.NOT_FOUND, "The session is older than this slot. Start a new session.");
        }
        return stream(index);
    }

    List<Stream> slots() {
        return record.slots().stream().map(this::stream).toList();
    }

    void used() {
        Lease renewed = Lease.renewed(record.lease(), loaded);
        if (renewed != null) {
            var _ = withLease(renewed);
        }
    }

    /** Stores another lease, unless it is the same. */
    Session withLease(Lease next) {
        return next.equals(record.lease()) ? this : create(loaded, key, record.withLease(next));
    }

    boolean hasLiveReaders() {
        return slots().stream().anyMatch(Stream::hasLiveReaders);
    }

    /** Cancels the open streams, and has all the items erased. */
    void expire() {
        cancel();
        new ErasureRequest(owner(), record.invocation(), true).makeLocked(loaded.alarms());
    }

    /** Cancels the open streams. A method body is not interrupted, but finds its inputs cancelled. */
    void cancel() {
        List<Stream> open = slots().stream().filter(Stream::isOpen).toList();
        loaded.partition().requireRoomLocked();
        open.forEach(stream -> stream.end(Ending.CANCELLED));
        open.forEach(loaded.agents()::streamChanged);
    }
}
