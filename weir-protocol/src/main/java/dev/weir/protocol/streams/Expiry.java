package dev.weir.protocol.streams;

import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.format.DateTimeParseException;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** When a stream or a session goes away by itself. */
public sealed interface Expiry {
    /** After this long without a read or a write. */
    record Idle(long seconds) implements Expiry {
        /** A century, which keeps every deadline far from overflowing. */
        private static final long SECONDS_MAX = 3_155_760_000L;

        private static final Pattern FORM = Pattern.compile("0|[1-9][0-9]{0,9}");
    }

    /** At a moment, whatever happens until then. */
    record At(Instant moment) implements Expiry {
        private static final Pattern FORM = Pattern.compile(
                "[0-9]{4}-[0-9]{2}-[0-9]{2}[Tt][0-9]{2}:[0-9]{2}:[0-9]{2}(\\.[0-9]+)?([Zz]|[+-][0-9]{2}:[0-9]{2})");
    }

    /** Reads {@code Stream-TTL} and {@code Stream-Expires-At}. Returns null if both are absent. */
    static @Nullable Expiry parse(@Nullable String ttl, @Nullable String expiresAt, Instant now) {
        if (ttl != null && expiresAt != null) {
            throw ProtocolException.malformed("Send Stream-TTL or Stream-Expires-At, not both.");
        }
        if (ttl != null) {
            if (!Idle.FORM.matcher(ttl).matches() || Long.parseLong(ttl) > Idle.SECONDS_MAX) {
                throw ProtocolException.malformed("Stream-TTL must be a whole number of seconds up to "
                        + Idle.SECONDS_MAX + ", with no sign or leading zero.");
            }
            return new Idle(Long.parseLong(ttl));
        }
        if (expiresAt == null) {
            return null;
        }
        Instant moment = moment(expiresAt);
        if (!moment.isAfter(now)) {
            throw ProtocolException.malformed("Stream-Expires-At is in the past. Send a later time.");
        }
        return new At(moment);
    }

    private static Instant moment(String text) {
        ProtocolException malformed = ProtocolException.malformed(
                "Stream-Expires-At must be an RFC 3339 time, such as 2030-01-31T12:00:00Z.");
        if (!At.FORM.matcher(text).matches()) {
            throw malformed;
        }
        try {
            return Instant.ofEpochMilli(OffsetDateTime.parse(text).toInstant().toEpochMilli());
        } catch (DateTimeParseException e) {
            throw malformed;
        }
    }
}
