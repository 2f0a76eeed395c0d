package dev.weir.server.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.nimbusds.jwt.proc.BadJWTException;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import com.nimbusds.jwt.proc.ExpiredJWTException;
import dev.weir.api.Principal;
import dev.weir.server.routes.RequestException;
import java.io.IOException;
import java.text.ParseException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks JWTs on threads of its own, as a check may have to fetch keys. Any thread may use it, and none is blocked. */
public final class JwtVerifier {
    private static final Logger LOG = LoggerFactory.getLogger(JwtVerifier.class);
    private static final int THREADS = Math.max(2, Runtime.getRuntime().availableProcessors() / 2);
    private static final int WAITING_MAX = 4096;
    private static final int SUBJECT_CHARS_MAX = 255;

    /** A signature costs far more than an append, so a verdict is kept, but not so long that a withdrawn key lives on. */
    private static final Duration VERDICT_LIFE = Duration.ofMinutes(1);

    private static final int VERDICTS_MAX = 16_384;

    private record Verdict(Caller caller, Instant until) {}

    private final String issuer;
    private final InstantSource clock;
    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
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
        this.issuer = settings.issuer();
        this.clock = clock;
        checkers.allowCoreThreadTimeOut(true);
        processor.setJWSKeySelector(KeySelectors.of(settings.keys()));
        processor.setJWSTypeVerifier(new DefaultJOSEObjectTypeVerifier<>(
                JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), new JOSEObjectType("application/at+jwt"), null));
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                settings.audience(), new JWTClaimsSet.Builder().issuer(issuer).build(), Set.of("exp", "sub")));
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

    /** The library's messages are not passed on, as they quote the token. */
    private JWTClaimsSet claimsOf(String token) {
        try {
            return processor.process(SignedJWT.parse(token), null);
        } catch (ExpiredJWTException e) {
            throw Denials.expired();
        } catch (BadJWTException e) {
            throw wrongClaims();
        } catch (KeySourceException e) {
            if (!(e instanceof RateLimitReachedException)) {
                LOG.warn("The JWT keys cannot be fetched: {}", e.getMessage());
            }
            throw unavailable("The issuer's keys cannot be fetched. Retry later.");
        } catch (BadJOSEException | JOSEException e) {
            throw Denials.unauthorized("The token is not a JWT that one of the issuer's RSA or EC keys has signed.");
        } catch (ParseException | RuntimeException e) {
            // The parser fails unchecked on some headers, such as the JSON null.
            throw Denials.unauthorized("The token is not a signed JWT.");
        }
    }

    private Caller callerOf(JWTClaimsSet claims) {
        String subject = claims.getSubject();
        if (claims.getExpirationTime() == null
                || subject == null
                || subject.isEmpty()
                || subject.length() > SUBJECT_CHARS_MAX
                // Half a surrogate pair would be stored as '?', and so stand for another user.
                || !UTF_8.newEncoder().canEncode(subject)) {
            throw wrongClaims();
        }
        // The library allows a minute for clocks that differ. That suits nbf, but would let an ended read come back.
        Instant expiresAt = claims.getExpirationTime().toInstant();
        if (!clock.instant().isBefore(expiresAt)) {
            throw Denials.expired();
        }
        return Caller.user(new Principal(issuer, subject), JwtClaims.of(claims.toJSONObject()), expiresAt);
    }

    private Caller remember(String token, Caller caller) {
        if (verdicts.size() >= VERDICTS_MAX) {
            verdicts.clear();
        }
        Instant stale = clock.instant().plus(VERDICT_LIFE);
        verdicts.put(
                Fingerprint.of(token),
                new Verdict(caller, stale.isBefore(caller.expiresAt()) ? stale : caller.expiresAt()));
        return caller;
    }

    private static RequestException wrongClaims() {
        return Denials.unauthorized(
                "The token's claims do not fit. It needs this server's iss and aud, an exp, a sub of 1 to "
                        + SUBJECT_CHARS_MAX + " characters, and no nbf in the future.");
    }

    private static RequestException unavailable(String message) {
        return new RequestException(503, "UNAVAILABLE", message);
    }
}
