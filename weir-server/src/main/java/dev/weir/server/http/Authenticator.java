package dev.weir.server.http;

import dev.weir.protocol.streams.ProtocolException;
import dev.weir.server.access.Caller;
import dev.weir.server.access.Denials;
import dev.weir.server.access.JwtVerifier;
import dev.weir.server.access.SessionTokens;
import dev.weir.server.routes.Match;
import io.vertx.core.http.HttpHeaders;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Finds out who sent a request to a route with auth, before anything else of it is looked at. */
final class Authenticator {
    private static final String BEARER = "Bearer ";

    private final JwtVerifier jwts;
    private final SessionTokens sessionTokens;

    Authenticator(JwtVerifier jwts, SessionTokens sessionTokens) {
        this.jwts = jwts;
        this.sessionTokens = sessionTokens;
    }

    /** Goes on with the caller, or answers with a refusal. */
    void authenticate(Exchange exchange, Match match, EndpointRules rules, Consumer<Caller> next) {
        exchange.response()
                .putHeader(Headers.CACHE_CONTROL, Headers.NO_STORE)
                .putHeader(Headers.REFERRER_POLICY, "no-referrer");
        Consumer<Caller> admit = caller -> {
            endLiveReadAt(caller.expiresAt(), exchange, match);
            next.accept(caller);
        };
        String token = tokenOf(exchange, match);
        if (SessionTokens.looksLikeOne(token)) {
            String scope = match.session() == null ? null : rules.tokenScope(match);
            admit.accept(sessionTokens.verify(token, scope, accessOf(exchange, match)));
            return;
        }
        Caller known = jwts.recall(token);
        if (known != null) {
            admit.accept(known);
        } else {
            exchange.thenHoldingBody(jwts.verify(token), admit);
        }
    }

    private static String tokenOf(Exchange exchange, Match match) {
        List<String> headers = exchange.request().headers().getAll(HttpHeaders.AUTHORIZATION);
        // On an endpoint without streams, the name may be one of the method's own.
        String inUrl = match.route().streaming() ? exchange.oneQuery("token") : null;
        if (headers.size() + (inUrl == null ? 0 : 1) > 1) {
            throw ProtocolException.malformed(
                    "The request has several tokens. Send one, in Authorization or in the URL.");
        }
        if (inUrl != null) {
            if (!SessionTokens.looksLikeOne(inUrl)) {
                throw Denials.unauthorized("Only a session token may be in a URL. Send a JWT in Authorization.");
            }
            return inUrl;
        }
        if (headers.isEmpty() || !headers.getFirst().regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            throw Denials.unauthorized("This endpoint needs a token. Send Authorization: Bearer TOKEN.");
        }
        return headers.getFirst().substring(BEARER.length()).strip();
    }

    private static SessionTokens.@Nullable Access accessOf(Exchange exchange, Match match) {
        boolean slot = match.resource() == Match.Resource.SLOT;
        return switch (exchange.method()) {
            case "GET", "HEAD" -> slot || match.resource() == Match.Resource.SESSION ? SessionTokens.Access.READ : null;
            case "POST" -> slot ? SessionTokens.Access.APPEND : null;
            default -> null;
        };
    }

    private static void endLiveReadAt(Instant expiry, Exchange exchange, Match match) {
        if (accessOf(exchange, match) == SessionTokens.Access.READ
                && !exchange.query("live").isEmpty()) {
            // The extra millisecond makes up for rounding, so a reader that comes straight back is refused.
            exchange.after(
                    Duration.between(Instant.now(), expiry).plusMillis(1), () -> exchange.fail(Denials.expired()));
        }
    }
}
