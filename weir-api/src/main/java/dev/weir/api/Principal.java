package dev.weir.api;

import static java.util.Objects.requireNonNull;

/**
 * Who made a call. On an {@link Endpoint} with {@code auth}, a parameter of this type is filled from the caller's
 * verified token and never from the request.
 *
 * <p>It is stored with the other arguments, so it holds only what stays the same from one token of a user to the next.
 * {@link Claims} has the rest. Later versions may add components, and will keep this constructor: use the accessors rather than a record pattern.
 *
 * @param issuer the token's {@code iss} claim
 * @param subject the token's {@code sub} claim, which is unique only within its issuer
 */
public record Principal(String issuer, String subject) {
    public Principal {
        requireNonNull(issuer, "issuer");
        requireNonNull(subject, "subject");
    }
}
