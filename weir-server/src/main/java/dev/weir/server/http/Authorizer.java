package dev.weir.server.http;

import dev.weir.schema.agent.AccessRule;
import dev.weir.server.access.Caller;
import dev.weir.server.access.Denials;
import dev.weir.server.routes.Identity;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.Route;
import org.jspecify.annotations.Nullable;

/**
 * Decides from the token and the URL alone whether a caller may use an agent, so that a refusal stores and loads nothing. A
 * session keeps the types of the revision that it began on, but its rules are the current ones.
 */
final class Authorizer {
    private Authorizer() {}

    /** Returns the route whose rules hold for a request that has matched one of {@code own}, or refuses the caller. */
    static Route authorize(Site present, Site own, Match match, @Nullable Caller caller) {
        Route route = match.route();
        if (!own.equals(present)) {
            Match now = SessionSites.sessionAt(present, match.sessionPath());
            if (now != null && isOfSameType(now.route(), route)) {
                route = now.route();
            } else {
                // The endpoint is gone, and its agents may have got an owner since.
                present.routes.routes().stream()
                        .filter(other -> isOfSameType(other, match.route()))
                        .findAny()
                        .ifPresent(other -> require(other.agent().access(), match, caller));
            }
        }
        require(route.rule(), match, caller);
        return route;
    }

    private static boolean isOfSameType(Route one, Route other) {
        return one.agent().name().equals(other.agent().name());
    }

    private static void require(AccessRule rule, Match match, @Nullable Caller caller) {
        if (rule.isOpen()) {
            return;
        }
        if (caller == null) {
            throw Denials.forbidden(
                    "The session was started without a token, and its agent now needs one. Start a new session.");
        }
        Identity identity = caller.identity();
        if (identity == null) {
            // A session token was asked for by someone who had passed.
            return;
        }
        if (!identity.ofFirstIssuer() && !rule.namesIssuer()) {
            // Another issuer may give the same subject to another person, or let its users choose their roles.
            throw Denials.forbidden(
                    "The caller may not use this endpoint of this agent: its rules do not name iss, so they admit only tokens of the server's first issuer.");
        }
        String unmet = rule.unmet(
                identity.claims(), match.route().agent().id(), match.route().id(match));
        if (unmet != null) {
            throw Denials.forbidden("The caller may not use this endpoint of this agent: " + unmet + ".");
        }
    }
}
