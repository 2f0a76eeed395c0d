package dev.weir.engine.access;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.protocol.streams.Expiry;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** An expiry with the moment at which it now falls due. */
public record Lease(Expiry expiry, long deadlineMillis) {
    private static final long SLACK_MILLIS_MAX = 60_000;

    /** Starts a lease for the record with the given key, and sets its alarm. */
    public static @Nullable Lease startLocked(LoadedPartition loaded, Key record, @Nullable Expiry expiry) {
        if (expiry == null) {
            return null;
        }
        long deadline = switch (expiry) {
            case Expiry.Idle(long seconds) -> loaded.nowMillis() + seconds * 1000;
            case Expiry.At(Instant moment) -> moment.toEpochMilli();
        };
        loaded.alarms().set(deadline, record);
        return new Lease(expiry, deadline);
    }

    public static @Nullable Expiry expiryOf(@Nullable Lease lease) {
        return lease == null ? null : lease.expiry;
    }

    public static boolean isOver(@Nullable Lease lease, LoadedPartition loaded) {
        return lease != null && lease.deadlineMillis <= loaded.nowMillis();
    }

    /**
     * Returns the lease after a use, or null if it can stay as it is. A sliding one is put off by a tenth more than is
     * due, so that few uses cost a write and none is forgotten in a crash. Its alarm stays, and is set anew when it rings.
     */
    public static @Nullable Lease renewed(@Nullable Lease lease, LoadedPartition loaded) {
        if (lease == null
                || !(lease.expiry instanceof Expiry.Idle(long seconds))
                || !loaded.partition().isWritable()) {
            return null;
        }
        long due = loaded.nowMillis() + seconds * 1000;
        return due <= lease.deadlineMillis
                ? null
                : new Lease(lease.expiry, due + Math.min(seconds * 100, SLACK_MILLIS_MAX));
    }

    public static void write(Out out, Lease lease) {
        writeExpiry(out, lease.expiry);
        out.number(lease.deadlineMillis);
    }

    public static void writeExpiry(Out out, Expiry expiry) {
        switch (expiry) {
            case Expiry.Idle(long seconds) -> out.flag(true).number(seconds);
            case Expiry.At(Instant moment) -> out.flag(false).number(moment.toEpochMilli());
        }
    }

    public static Lease read(In in) {
        return new Lease(readExpiry(in), in.number());
    }

    public static Expiry readExpiry(In in) {
        return in.flag() ? new Expiry.Idle(in.number()) : new Expiry.At(Instant.ofEpochMilli(in.number()));
    }
}
