package dev.weir.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JWSObject;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jwt.JWTClaimsSet;
import dev.weir.api.Principal;
import dev.weir.server.routes.Identity;
import dev.weir.server.routes.RequestException;
import java.io.IOException;
import java.security.PublicKey;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks JWTs on threads of its own, as a check may have to fetch keys. Any thread may use it, and none is blocked. */
public final class JwtVerifier {
    private static final Logger LOG = LoggerFactory.getLogger(JwtVerifier.class);
    private static final int THREADS = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
    private static final int WAITING_MAX = 4096;
    private static final int SUBJECT_CHARS_MAX = 255;

    /** For clocks that differ. The same for exp would let an ended read come back. */
    private static final Duration EARLY_MAX = Duration.ofMinutes(1);

    /** A signature costs far more than an append, so a verdict is kept, but not so long that a withdrawn key lives on. */
    private static final Duration VERDICT_LIFE = Duration.ofMinutes(1);

    /** A verdict's size follows its token's, so the tokens' lengths are what is bounded. */
    private static final long VERDICT_CHARS_MAX = Runtime.getRuntime().maxMemory() / 128;

    private record Verdict(Caller caller, Instant until) {}

    private record Issuer(Set<String> audiences, IssuerKeys keys) {}

    private final Map<String, Issuer> issuers = new HashMap<>();
    private final String firstIssuer;
    private final InstantSource clock;
    private final AtomicLong verdictChars = new AtomicLong();
    private final Map<Fingerprint, Verdict> verdicts = new ConcurrentHashMap<>();

    /** Its threads end when they are idle, so there is nothing to close. */
    private final ThreadPoolExecutor checkers = new ThreadPoolExecutor(
            THREADS,
            THREADS,
            10,
            TimeUnit.SECONDS,
            new LinkedBlockingQueue<>(WAITING_MAX),
            Thread.ofPlatform().daemon().name("weir-jwt-", 0).factory(),
            (_, _) -> {
                throw unavailable("The server is checking as many tokens as it can. Retry later.");
            });

    /** @throws IOException if the keys cannot be used */
    public JwtVerifier(JwtSettings settings, InstantSource clock) throws IOException {
        this.clock = clock;
        this.firstIssuer = settings.issuers().getFirst().name();
        checkers.allowCoreThreadTimeOut(true);
        for (JwtSettings.Issuer issuer : settings.issuers()) {
            issuers.put(issuer.name(), new Issuer(issuer.audiences(), new IssuerKeys(issuer.keys())));
        }
    }

    /** Returns the caller if this very token passed a check a moment ago and is still good. */
    public @Nullable Caller recall(String token) {
        Verdict verdict = verdicts.get(Fingerprint.of(token));
        return verdict != null && clock.instant().isBefore(verdict.until()) ? verdict.caller() : null;
    }

    /** Gives the caller, or fails with a 401 for a bad token or a 503 if it cannot be checked now. */
    public CompletableFuture<Caller> verify(String token) {
        return CompletableFuture.supplyAsync(() -> remember(token, callerOf(claimsOf(token))), checkers);
    }

    /** The iss claim picks the keys, so no issuer's key can vouch for another. */
    private JWTClaimsSet claimsOf(String token) {
        ParsedJwt jwt = ParsedJwt.of(token);
        Issuer issuer = issuers.get(jwt.claims().getIssuer());
        if (issuer == null) {
            throw Denials.unauthorized("The token's iss claim is missing, or names no issuer that this server trusts."
                    + " It has to match one exactly, with any final slash.");
        }
        requireSignature(jwt.signed(), issuer.keys());
        if (!issuer.audiences().isEmpty()
                && jwt.claims().getAudience().stream()
                        .filter(Objects::nonNull)
                        .noneMatch(issuer.audiences()::contains)) {
            throw Denials.unauthorized("The token's aud claim is missing, or names another service. Get a token for"
                    + " this server's audience.");
        }
        return jwt.claims();
    }

    private static void requireSignature(JWSObject token, IssuerKeys keys) {
        List<PublicKey> candidates;
        try {
            candidates = keys.candidatesFor(token.getHeader());
        } catch (KeySourceException e) {
            if (!(e instanceof RateLimitReachedException)) {
                LOG.warn("The JWT keys cannot be fetched: {}", e.getMessage());
            }
            throw unavailable("The issuer's keys cannot be fetched. Retry later.");
        }
        if (candidates.isEmpty()) {
            throw Denials.unauthorized("The token's key is unknown: the server has no key of its issuer for "
                    + token.getHeader().getAlgorithm()
                    + (token.getHeader().getKeyID() == null ? "" : " with the token's kid")
                    + ". Get a new token, or give the server the issuer's current keys.");
        }
        if (candidates.stream().noneMatch(key -> Signatures.isSignedBy(key, token))) {
            throw Denials.unauthorized("The token's signature fits no key of its issuer. Send the token unchanged, or"
                    + " give the server the issuer's current keys.");
        }
    }

    private Caller callerOf(JWTClaimsSet claims) {
        String issuer = claims.getIssuer();
        String subject = claims.getSubject();
        if (subject == null
                || subject.isEmpty()
                || subject.length() > SUBJECT_CHARS_MAX
                // Half a surrogate pair would be stored as '?', and so stand for another user.
                || !UTF_8.newEncoder().canEncode(subject)) {
            throw Denials.unauthorized(
                    "The token's sub claim must name the user in 1 to " + SUBJECT_CHARS_MAX + " whole characters.");
        }
        if (claims.getExpirationTime() == null) {
            throw Denials.unauthorized("The token's exp claim is missing. Get a token that expires.");
        }
        Instant expiresAt = claims.getExpirationTime().toInstant();
        if (!clock.instant().isBefore(expiresAt)) {
            throw Denials.expired();
        }
        if (claims.getNotBeforeTime() != null
                && claims.getNotBeforeTime().toInstant().isAfter(clock.instant().plus(EARLY_MAX))) {
            throw Denials.unauthorized(
                    "The token's nbf claim is in the future. Wait, or set the issuer's and the server's clocks.");
        }
        return Caller.user(
                new Identity(
                        new Principal(issuer, subject),
                        JwtClaims.of(claims.toJSONObject()),
                        issuer.equals(firstIssuer)),
                expiresAt);
    }

    private Caller remember(String token, Caller caller) {
        if (verdictChars.addAndGet(token.length()) > VERDICT_CHARS_MAX) {
            verdictChars.set(token.length());
            verdicts.clear();
        }
        Instant stale = clock.instant().plus(VERDICT_LIFE);
        verdicts.put(
                Fingerprint.of(token),
                new Verdict(caller, stale.isBefore(caller.expiresAt()) ? stale : caller.expiresAt()));
        return caller;
    }

    private static RequestException unavailable(String message) {
        return new RequestException(503, "UNAVAILABLE", message);
    }
}
