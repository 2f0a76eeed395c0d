package dev.weir.engine.plain;

import dev.weir.engine.access.Address;
import dev.weir.engine.access.Lease;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Owner;
import dev.weir.engine.core.Refusal;
import dev.weir.engine.core.Table;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.streams.Expiry;
import dev.weir.protocol.streams.MediaTypes;
import org.jspecify.annotations.Nullable;

/** A plain stream that was looked up, and its life from there on. Valid while the partition's lock is held. */
record PlainStream(LoadedPartition loaded, Owner home, PlainRecord record, Stream stream) implements Address.Located {
    static Key key(Owner home) {
        return Table.PLAIN_STREAMS.key(home).toKey();
    }

    /** Returns what is at a path, be it deleted or expired. */
    static @Nullable PlainStream find(LoadedPartition loaded, Owner home) {
        PlainRecord record = loaded.partition().records().get(key(home), PlainRecord.CODEC);
        return record == null
                ? null
                : new PlainStream(loaded, home, record, loaded.streams().get(PlainRecord.streamOf(record.data())));
    }

    static PlainStream require(LoadedPartition loaded, Owner home) {
        PlainStream found = find(loaded, home);
        if (found == null || found.isVacant()) {
            throw new Refusal(Refusal.Reason.NOT_FOUND, "There is no such stream. Create it with PUT.");
        }
        if (!found.isAlive()) {
            throw new Refusal(Refusal.Reason.GONE, "The stream was deleted or has expired; only its forks remain.");
        }
        return found;
    }

    static PlainStream create(LoadedPartition loaded, Owner home, PlainRecord record, StreamHead head) {
        loaded.partition().records().put(key(home), PlainRecord.CODEC, record);
        return new PlainStream(
                loaded, home, record, loaded.streams().create(PlainRecord.streamOf(record.data()), head));
    }

    boolean isAlive() {
        return !record.deleted() && !Lease.isOver(record.lease(), loaded);
    }

    /** Whether the path is free again, although the clean-up may not have run yet. */
    boolean isVacant() {
        return !isAlive() && record.forks() == 0;
    }

    /** Whether a request names this content type, or none. */
    boolean accepts(@Nullable String asked) {
        return asked == null || MediaTypes.same(asked, contentType());
    }

    @Override
    public String contentType() {
        return record.contentType();
    }

    @Nullable
    Expiry expiry() {
        return Lease.expiryOf(record.lease());
    }

    @Override
    public @Nullable Lease lease() {
        return record.lease();
    }

    @Override
    public void replaceLease(Lease next) {
        save(record.withLease(next));
    }

    @Override
    public boolean hasLiveReaders() {
        return stream.hasLiveReaders();
    }

    @Override
    public void used() {
        Lease renewed = Lease.renewed(record.lease(), loaded);
        if (renewed != null) {
            replaceLease(renewed);
        }
    }

    @Override
    public void changed() {}

    @Override
    public void delete() {
        stream.delete();
        if (record.forks() > 0) {
            save(record.asDeleted());
            return;
        }
        loaded.partition().records().delete(key(home));
        stream.erase();
        if (record.origin() != null) {
            Holds.owe(loaded, record.data(), record.origin().source(), 0);
        }
    }

    /** Counts a fork in or out, and erases a deleted stream with its last fork. */
    void addForks(int count) {
        PlainStream counted = new PlainStream(loaded, home, record.withForks(record.forks() + count), stream);
        if (counted.isVacant()) {
            counted.delete();
        } else {
            save(counted.record);
        }
    }

    private void save(PlainRecord next) {
        loaded.partition().records().put(key(home), PlainRecord.CODEC, next);
    }
}
