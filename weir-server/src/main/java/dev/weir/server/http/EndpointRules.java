package dev.weir.server.http;

import dev.weir.schema.agent.AccessRule;
import dev.weir.server.access.Caller;
import dev.weir.server.access.Denials;
import dev.weir.server.routes.Identity;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.StreamPolicy;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Who may use an endpoint today. A session keeps the types of the revision that it began on, but its rules are the current ones.
 * They need only the token and the URL, so a refusal stores and loads nothing.
 *
 * @param policy null if no endpoint serves the method any more
 */
record EndpointRules(
        boolean auth, AccessRule access, @Nullable StreamPolicy policy) {

    /** Returns the rules for a request that has matched a route of {@code own}. */
    static EndpointRules of(Site present, Site own, Match match) {
        Route route = match.route();
        if (own.equals(present)) {
            return of(route);
        }
        Match now = SessionSites.sessionAt(present, match.sessionPath());
        if (now != null && isOfSameType(now.route(), route)) {
            return of(now.route());
        }
        // The endpoint has moved or is gone, and its agents may have got an owner since.
        List<Route> ofType = present.routes.routes().stream()
                .filter(other -> isOfSameType(other, route))
                .toList();
        return ofType.stream()
                .filter(other -> other.streaming()
                        && other.method().name().equals(route.method().name()))
                .findFirst()
                .map(EndpointRules::of)
                .orElseGet(() -> new EndpointRules(
                        route.auth(),
                        ofType.isEmpty()
                                ? route.rule()
                                : route.rule().and(ofType.getFirst().agent().access()),
                        null));
    }

    private static EndpointRules of(Route route) {
        return new EndpointRules(route.auth(), route.rule(), route.policy());
    }

    private static boolean isOfSameType(Route one, Route other) {
        return one.agent().name().equals(other.agent().name());
    }

    /** Returns what a session token is bound to. It has no claims, so it is good only under the rules that its asker has passed. */
    String tokenScope(Match match) {
        return access.isOpen() ? match.sessionPath() : match.sessionPath() + "\n" + access.conditions();
    }

    /** Checks again a caller who has passed {@code earlier} rules. */
    void readmit(Match match, @Nullable Caller caller, EndpointRules earlier) {
        if (equals(earlier)) {
            return;
        }
        if (caller != null && caller.identity() == null && !tokenScope(match).equals(earlier.tokenScope(match))) {
            throw Denials.forbidden("A deploy has changed who may use this session. Get a new token.");
        }
        admit(match, caller);
    }

    void admit(Match match, @Nullable Caller caller) {
        if (caller == null) {
            if (auth || !access.isOpen()) {
                throw Denials.forbidden(
                        "The session was started without a token, and its agent now needs one. Start a new session.");
            }
            return;
        }
        Identity identity = caller.identity();
        if (identity == null || access.isOpen()) {
            return;
        }
        if (!identity.ofFirstIssuer() && !access.namesIssuer()) {
            // Another issuer may give the same subject to another person, or let its users choose their roles.
            throw Denials.forbidden("The caller may not use this endpoint of this agent: its rules do not name iss,"
                    + " so they admit only tokens of the server's first issuer.");
        }
        String unmet = access.unmet(
                identity.claims(), match.route().agent().id(), match.route().id(match));
        if (unmet != null) {
            throw Denials.forbidden("The caller may not use this endpoint of this agent: " + unmet + ".");
        }
    }
}
