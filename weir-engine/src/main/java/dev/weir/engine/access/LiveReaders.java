package dev.weir.engine.access;

import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.StreamId;
import dev.weir.protocol.streams.Expiry;

/**
 * Renews a sliding lease for as long as a stream has live readers. The renewals are stored, so a crash costs the readers
 * none of their time. One timer serves all readers of a stream, and a long-poll that follows another writes nothing.
 */
final class LiveReaders {
    private LiveReaders() {}

    /** Notes that a live reader has been opened on what was found at an address. */
    static void arrivedLocked(LoadedPartition loaded, Address address, Address.Located located) {
        if (Lease.expiryOf(located.lease()) instanceof Expiry.Idle ttl) {
            renew(loaded, located, true);
            StreamId stream = located.stream().id();
            located.stream().watchLiveReaders(Lease.renewalMillis(ttl), live -> report(loaded, address, stream, live));
        }
    }

    /** It fails if the stream or the partition has gone, which leaves the lease to its alarm. */
    private static void report(LoadedPartition loaded, Address address, StreamId stream, boolean live) {
        var _ = loaded.partition().peek(() -> {
            Address.Located located = address.locate(loaded);
            if (located.stream().id().equals(stream)) {
                renew(loaded, located, live || located.hasLiveReaders());
            }
            return true;
        });
    }

    private static void renew(LoadedPartition loaded, Address.Located located, boolean live) {
        Lease lease = located.lease();
        if (lease != null && loaded.partition().isWritable()) {
            Lease next = live ? lease.forLiveReader(loaded.nowMillis()) : lease.withoutLiveReader();
            if (!next.equals(lease)) {
                located.replaceLease(next);
            }
        }
    }
}
