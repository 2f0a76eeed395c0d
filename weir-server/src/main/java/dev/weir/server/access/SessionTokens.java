package dev.weir.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Arrays;
import java.util.Base64;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/**
 * Makes and checks the tokens that open one session for reading or for appending. Any thread may use it.
 *
 * <p>A token is a prefix and then, in base64url: the access, the expiry, the fingerprints of the owner and of its
 * scope, and the HMAC of all those. Nothing is stored per token.
 */
public final class SessionTokens {
    /** A JWT starts with its encoded JSON header, and so never with this. */
    private static final String PREFIX = "wst1_";

    private static final String HMAC = "HmacSHA256";
    private static final int CLAIM_BYTES = 1 + Long.BYTES + 2 * Fingerprint.BYTES;
    private static final int MAC_BYTES = 32;

    private final SecretKeySpec key;
    private final InstantSource clock;

    /** What a token allows. */
    public enum Access {
        READ('r'),
        APPEND('a');

        private final byte code;

        Access(char code) {
            this.code = (byte) code;
        }
    }

    public SessionTokens(byte[] secret, InstantSource clock) {
        this.key = new SecretKeySpec(secret, HMAC);
        this.clock = clock;
    }

    public static boolean looksLikeOne(String token) {
        return token.startsWith(PREFIX);
    }

    /** @param scope names a session that {@code owner} owns, and the rules for it */
    public String mint(Caller owner, String scope, Access access, Instant expiresAt) {
        ByteBuffer claims = ByteBuffer.allocate(CLAIM_BYTES).put(access.code).putLong(expiresAt.toEpochMilli());
        owner.fingerprint().write(claims);
        Fingerprint.of(scope).write(claims);
        return sign(claims.array());
    }

    /**
     * Returns the holder of a token, if it allows the request.
     *
     * @param scope that of the session that the request is for, or null for none
     * @param needed what the request does, or null if that is neither reading nor appending
     * @throws dev.weir.server.routes.RequestException 401 for a bad token, 403 for a good one that is not for this
     */
    public Caller verify(String token, @Nullable String scope, @Nullable Access needed) {
        byte[] claimed = claimsOf(token);
        // Comparing the whole text also refuses every other spelling of the same bytes.
        if (!MessageDigest.isEqual(sign(claimed).getBytes(UTF_8), token.getBytes(UTF_8))) {
            throw Denials.unauthorized("The session token is damaged, or from another server. Get a new one.");
        }
        ByteBuffer claims = ByteBuffer.wrap(claimed);
        byte access = claims.get();
        Instant expiresAt = Instant.ofEpochMilli(claims.getLong());
        Fingerprint owner = Fingerprint.read(claims);
        if (!clock.instant().isBefore(expiresAt)) {
            throw Denials.expired();
        }
        if (scope == null || !Fingerprint.read(claims).equals(Fingerprint.of(scope))) {
            throw Denials.forbidden(
                    "The token is good for one session only, and this URL is not in it, or a deploy has changed who may use it. Get a new token.");
        }
        if (needed == null || needed.code != access) {
            throw Denials.forbidden("The token can only " + (access == Access.READ.code ? "read" : "append to")
                    + " its session. Use the owner's JWT for anything else.");
        }
        return Caller.onBehalfOf(owner, expiresAt);
    }

    private static byte[] claimsOf(String token) {
        try {
            return Arrays.copyOf(
                    Base64.getUrlDecoder().decode(token.substring(Math.min(PREFIX.length(), token.length()))),
                    CLAIM_BYTES);
        } catch (IllegalArgumentException e) {
            throw Denials.unauthorized("The session token is damaged. Send it exactly as it was given.");
        }
    }

    private String sign(byte[] claims) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(key);
            byte[] signed = ByteBuffer.allocate(CLAIM_BYTES + MAC_BYTES)
                    .put(claims)
                    .put(mac.doFinal(claims))
                    .array();
            return PREFIX + Base64.getUrlEncoder().withoutPadding().encodeToString(signed);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every JDK has " + HMAC, e);
        }
    }
}
