package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.core.Refusal;
import dev.weir.engine.session.SessionName;
import dev.weir.engine.session.Sessions;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.RequestException;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Sends a request for a session to the revision that the session began on. */
final class SessionSites {

    /** A session's path, which starts with its endpoint's, and whatever lies below it. */
    private static final Pattern SESSION =
            Pattern.compile("((.*?)(?:/forks/[^/]+)?/invocations/[^/]+)(?:/streams/[^/]+|/tokens)?");

    private final Sessions sessions;

    SessionSites(Sessions sessions) {
        this.sessions = sessions;
    }

    void choose(Exchange exchange, Site present, Consumer<Site> next) {
        Site.Earlier earlier = present.earlier;
        Matcher path = earlier == null ? null : SESSION.matcher(exchange.path());
        if (earlier == null || path == null || !path.matches()) {
            next.accept(present);
            return;
        }
        String sessionPath = path.group(1);
        Match match = sessionAt(present, sessionPath);
        CompletableFuture<Optional<Site>> knowing = match != null
                ? CompletableFuture.completedFuture(Optional.of(present))
                : earlier.withEndpoint(path.group(2));
        exchange.thenHoldingBody(
                knowing.thenCompose(site -> revisionOf(site.orElse(present), sessionPath))
                        .thenCompose(revision -> revision.isPresent()
                                ? earlier.at(revision.getAsLong())
                                : CompletableFuture.completedFuture(Optional.<Site>empty())),
                own -> next.accept(
                        own.filter(site -> mayServe(site, match, sessionPath)).orElse(present)));
    }

    /** A deploy that puts auth on an endpoint closes its open sessions to strangers too. */
    private static boolean mayServe(Site own, @Nullable Match present, String sessionPath) {
        Match then = sessionAt(own, sessionPath);
        return then != null
                && (present == null || !present.route().auth() || then.route().auth());
    }

    private CompletableFuture<OptionalLong> revisionOf(Site site, String sessionPath) {
        Match match = sessionAt(site, sessionPath);
        try {
            if (match != null) {
                return sessions.revisionOf(new SessionName(
                        site.agentOf(match),
                        match.route().method(),
                        requireNonNull(match.session()),
                        match.fork(),
                        null));
            }
        } catch (RequestException | Refusal _) {
            // The present site refuses it, with its CORS headers and after its auth.
        }
        return CompletableFuture.completedFuture(OptionalLong.empty());
    }

    static @Nullable Match sessionAt(Site site, String sessionPath) {
        try {
            return site.routes.resolve("GET", sessionPath) instanceof Match match
                            && match.resource() == Match.Resource.SESSION
                    ? match
                    : null;
        } catch (RequestException _) {
            return null;
        }
    }
}
