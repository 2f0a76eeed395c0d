package dev.weir.engine.access;

import dev.weir.engine.core.In;
import dev.weir.engine.core.Key;
import dev.weir.engine.core.Out;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.protocol.streams.Expiry;
import java.time.Instant;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/**
 * An expiry with the moment at which it now falls due.
 *
 * @param followed whether it slides and has a live reader, or had one when its partition last left memory. Such a lease is
 *     not over until its alarm has found that no reader is there or on the way back.
 */
public record Lease(Expiry expiry, long deadlineMillis, boolean followed) {
    private static final long SLACK_MILLIS_MAX = 60_000;
    private static final long RENEWAL_MILLIS_MIN = 500;

    /** How long live readers have to come back after a restart or a move, however short their TTL. */
    private static final long RETURN_MILLIS = 60_000;

    // How it is stored.
    private static final int AT = 0;
    private static final int IDLE = 1;
    private static final int FOLLOWED = 2;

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
        return new Lease(expiry, deadline, false);
    }

    public static @Nullable Expiry expiryOf(@Nullable Lease lease) {
        return lease == null ? null : lease.expiry;
    }

    public static boolean isOver(@Nullable Lease lease, LoadedPartition loaded) {
        return lease != null && !lease.followed && lease.deadlineMillis <= loaded.nowMillis();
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
                : new Lease(lease.expiry, due + Math.min(seconds * 100, SLACK_MILLIS_MAX), lease.followed);
    }

    /** Returns how often live readers renew a lease with this TTL. */
    static long renewalMillis(Expiry.Idle ttl) {
        return Math.clamp(ttl.seconds() * 50, RENEWAL_MILLIS_MIN, SLACK_MILLIS_MAX / 2);
    }

    /** Returns the lease for a live reader, who then has a whole TTL left if it leaves or crashes before the next renewal. */
    Lease forLiveReader(long nowMillis) {
        if (!(expiry instanceof Expiry.Idle ttl)) {
            return this;
        }
        long due = nowMillis + ttl.seconds() * 1000 + renewalMillis(ttl);
        return new Lease(expiry, due <= deadlineMillis ? deadlineMillis : due + renewalMillis(ttl), true);
    }

    Lease withoutLiveReader() {
        return new Lease(expiry, deadlineMillis, false);
    }

    /** Answers the alarm. Returns the lease as it has to be stored, and sets the alarm again unless that one is over. */
    public Lease ring(LoadedPartition loaded, Key record, BooleanSupplier hasLiveReaders) {
        long now = loaded.nowMillis();
        if (deadlineMillis > now) {
            loaded.alarms().set(deadlineMillis, record);
            return this;
        }
        boolean awaited = now - loaded.streams().openedMillis() < RETURN_MILLIS;
        if (followed && expiry instanceof Expiry.Idle ttl && (awaited || hasLiveReaders.getAsBoolean())) {
            loaded.alarms().set(now + 2 * renewalMillis(ttl), record);
            return this;
        }
        return withoutLiveReader();
    }

    public static void write(Out out, Lease lease) {
        writeExpiry(out, lease.expiry, lease.followed);
        out.number(lease.deadlineMillis);
    }

    public static void writeExpiry(Out out, Expiry expiry) {
        writeExpiry(out, expiry, false);
    }

    private static void writeExpiry(Out out, Expiry expiry, boolean followed) {
        switch (expiry) {
            case Expiry.Idle(long seconds) ->
                out.oneByte(followed ? FOLLOWED : IDLE).number(seconds);
            case Expiry.At(Instant moment) -> out.oneByte(AT).number(moment.toEpochMilli());
        }
    }

    public static Lease read(In in) {
        int kind = in.oneByte();
        return new Lease(readExpiry(kind, in), in.number(), kind == FOLLOWED);
    }

    public static Expiry readExpiry(In in) {
        return readExpiry(in.oneByte(), in);
    }

    private static Expiry readExpiry(int kind, In in) {
        return kind != AT ? new Expiry.Idle(in.number()) : new Expiry.At(Instant.ofEpochMilli(in.number()));
    }
}
