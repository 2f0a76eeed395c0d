package dev.weir.server.access;

import dev.weir.api.Principal;
import dev.weir.server.routes.Identity;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Whoever has shown a valid token: a user with a JWT, or the holder of a token for one of a user's sessions. */
public final class Caller {
    private final Fingerprint user;
    private final @Nullable Identity identity;
    private final Instant expiresAt;

    private Caller(Fingerprint user, @Nullable Identity identity, Instant expiresAt) {
        this.user = user;
        this.identity = identity;
        this.expiresAt = expiresAt;
    }

    /** Stored sessions name their owner by this fingerprint, so the text that it is made of must never change. */
    static Caller user(Identity identity, Instant expiresAt) {
        Principal principal = identity.principal();
        String name = principal.issuer().length() + ":" + principal.issuer() + principal.subject();
        return new Caller(Fingerprint.of(name), identity, expiresAt);
    }

    static Caller onBehalfOf(Fingerprint user, Instant expiresAt) {
        return new Caller(user, null, expiresAt);
    }

    /** Returns the name under which the user owns sessions and idempotency keys. */
    public String owner() {
        return user.hex();
    }

    /** Returns the user, or null for the holder of a session token, who may start nothing. */
    public @Nullable Identity identity() {
        return identity;
    }

    public Instant expiresAt() {
        return expiresAt;
    }

    Fingerprint fingerprint() {
        return user;
    }
}
