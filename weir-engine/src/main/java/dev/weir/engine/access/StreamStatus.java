package dev.weir.engine.access;

import dev.weir.engine.stream.Stream;
import dev.weir.engine.stream.StreamHead;
import dev.weir.protocol.streams.Expiry;
import org.jspecify.annotations.Nullable;

/**
 * What a HEAD or a PUT learns of a stream.
 *
 * @param identity a text that no other stream shares, not even a later one at the same URL
 * @param created whether the request that is being answered created it
 */
public record StreamStatus(
        String identity,
        String contentType,
        StreamHead head,
        @Nullable Expiry expiry,
        boolean created) {
    public static StreamStatus of(Address.Located located, boolean created) {
        Stream stream = located.stream();
        return new StreamStatus(
                stream.id().toString(), located.contentType(), stream.head(), Lease.expiryOf(located.lease()), created);
    }
}
