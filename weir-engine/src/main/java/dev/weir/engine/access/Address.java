package dev.weir.engine.access;

import dev.weir.engine.core.Owner;
import dev.weir.engine.node.LoadedPartition;
import dev.weir.engine.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The place of a stream that has a URL. All methods but {@link #home} run under the partition's lock. */
public interface Address {
    /** Returns an owner in the stream's partition. */
    Owner home();

    /** Finds the stream, or refuses. */
    Located locate(LoadedPartition loaded);

    /** A stream that was found. It is valid until the lock is released. */
    interface Located {
        Stream stream();

        String contentType();

        @Nullable
        Lease lease();

        void replaceLease(Lease next);

        /** Whether any stream under the lease has one. May throw {@link NotReady}. */
        boolean hasLiveReaders();

        /** Notes a read or a write, which puts off a sliding expiry. */
        void used();

        /** Refuses if an append would set off work that there is no room for. */
        default void requireRoom() {}

        /** Does what has to follow when the stream was appended to or closed. */
        void changed();

        /** May throw {@link NotReady} before it changes anything. */
        void delete();
    }
}
