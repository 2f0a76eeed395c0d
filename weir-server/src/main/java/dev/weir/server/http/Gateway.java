package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.Engine;
import dev.weir.server.access.Caller;
import dev.weir.server.access.JwtVerifier;
import dev.weir.server.access.SessionTokens;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.Resolution;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.HostAndPort;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Sends each request on the agents' port to the handler of its resource. Shared by all event loops. */
public final class Gateway implements Entrance.Service {
    private static final Duration READMISSION_PERIOD = Duration.ofSeconds(4);

    private final Exchanges exchanges;
    private final Sites sites;
    private final SessionSites sessionSites;
    private final CallHandler calls;
    private final SessionHandler sessions;
    private final SlotHandler slots;
    private final @Nullable PlainHandler plain;

    private final Cors plainCors;
    private final @Nullable Authenticator authenticator;
    private final @Nullable TokenHandler tokens;

    /** What checks the tokens on routes with auth. */
    public record Auth(JwtVerifier jwts, SessionTokens sessionTokens) {}

    /** {@code auth} may be null only if no route has auth. */
    public Gateway(
            Engine engine,
            Sites sites,
            HttpLimits limits,
            Exchanges exchanges,
            @Nullable Auth auth,
            boolean plainStreams,
            List<String> plainStreamOrigins) {
        StreamHandler streams = new StreamHandler(engine.streams(), limits);
        this.exchanges = exchanges;
        this.sites = sites;
        this.sessionSites = new SessionSites(engine.sessions());
        this.calls = new CallHandler(engine.calls(), limits);
        this.sessions = new SessionHandler(engine.sessions(), limits);
        this.slots = new SlotHandler(engine, streams, new ForkHandler(engine.forks(), streams), limits);
        this.plain = plainStreams ? new PlainHandler(engine, streams, limits) : null;

        this.plainCors = Cors.ofPlainStreams(plainStreamOrigins);
        this.authenticator = auth == null ? null : new Authenticator(auth.jwts(), auth.sessionTokens());
        this.tokens = auth == null ? null : new TokenHandler(engine.sessions(), auth.sessionTokens());
    }

    @Override
    public Exchanges exchanges() {
        return exchanges;
    }

    @Override
    public void prepare(HttpServerRequest request) {
        try {
            Cors cors = isFromPage(request) ? corsOf(request, siteOf(request)) : null;
            var _ = cors != null && cors.expose(request);
        } catch (RequestException _) {
            // A malformed path has no route whose origins could be known.
        }
    }

    @Override
    public void handle(HttpServerRequest request) {
        Exchange exchange = exchanges.begin(request);
        request.response().putHeader(Headers.VARY, "Origin");
        Site present = siteOf(request);
        exchange.guard(() -> sessionSites.choose(exchange, present, site -> admit(exchange, present, site)));
    }

    private Site siteOf(HttpServerRequest request) {
        HostAndPort authority = request.authority();
        return Objects.requireNonNullElse(sites.at(authority == null ? "" : authority.host()), Site.NONE);
    }

    /** A preflight carries no token, so it is answered before auth. */
    private void admit(Exchange exchange, Site present, Site site) {
        HttpServerRequest request = exchange.request();
        if (isFromPage(request)) {
            // A session has the origins of the revision that it began on.
            Cors.conceal(request);
        }
        Cors cors = corsOf(request, site);
        if (cors != null && exchange.method().equals("OPTIONS")) {
            cors.answerPreflight(exchange);
            return;
        }
        if (cors == null || !cors.expose(request)) {
            Cors.refuseForeignWrite(request);
        }
        route(exchange, present, site);
    }

    private static boolean isFromPage(HttpServerRequest request) {
        return request.headers().contains(HttpHeaders.ORIGIN);
    }

    /** Returns the rules for a request from a page, or for OPTIONS on a plain stream. */
    private @Nullable Cors corsOf(HttpServerRequest request, Site site) {
        String path = Objects.requireNonNullElse(request.path(), "");
        String method = request.method().name();
        if (plain != null && PlainHandler.owns(path)) {
            return isFromPage(request) || method.equals("OPTIONS") ? plainCors : null;
        }
        return isFromPage(request)
                ? site.corsAt(Objects.requireNonNullElse(Cors.preflightMethod(request), method), path)
                : null;
    }

    private void route(Exchange exchange, Site present, Site site) {
        if (plain != null && PlainHandler.owns(exchange.path())) {
            plain.handle(exchange);
        } else if (site.equals(Site.NONE)) {
            throw new RequestException(
                    404,
                    "ROUTE_NOT_FOUND",
                    "No application is served at this host name. Deploy one, or use the domain that its manifest has under httpApi.");
        } else if (exchange.path().equals("/openapi.yaml")) {
            describe(exchange, site);
        } else {
            switch (site.routes.resolve(exchange.method(), exchange.path())) {
                case Match match -> identify(exchange, site, match, EndpointRules.of(present, site, match));
                case Resolution.WrongMethod wrong -> throw Errors.wrongMethod(exchange, wrong.allowed());
                case Resolution.NotFound _ ->
                    throw new RequestException(404, "ROUTE_NOT_FOUND", "No endpoint has this path. See /openapi.yaml.");
            }
        }
    }

    private static void describe(Exchange exchange, Site site) {
        exchange.requireMethod("GET", "HEAD");
        exchange.offLoop(site::openApi, yaml -> {
            exchange.response()
                    .putHeader(Headers.CONTENT_TYPE, "application/yaml")
                    .putHeader(Headers.CACHE_CONTROL, "no-cache");
            exchange.end(200, yaml);
        });
    }

    private void identify(Exchange exchange, Site site, Match match, EndpointRules rules) {
        if (match.route().auth()) {
            requireNonNull(authenticator)
                    .authenticate(exchange, match, rules, caller -> dispatch(exchange, site, match, rules, caller));
        } else {
            dispatch(exchange, site, match, rules, null);
        }
    }

    private void dispatch(Exchange exchange, Site site, Match match, EndpointRules rules, @Nullable Caller caller) {
        rules.admit(match, caller);
        if (exchange.method().equals("GET")
                && match.resource() == Match.Resource.SLOT
                && exchange.query("live").contains("sse")) {
            // One such request can outlast any number of deploys.
            exchange.every(
                    READMISSION_PERIOD,
                    () -> EndpointRules.of(siteOf(exchange.request()), site, match)
                            .readmit(match, caller, rules));
        }
        RouteRequest request = new RouteRequest(exchange, site.routes, match, rules, site.agentOf(match), caller);
        switch (match.resource()) {
            case CALL -> calls.handle(request);
            case BASE -> sessions.handleBase(request);
            case SESSION -> sessions.handle(request);
            case SLOT -> slots.handle(request);
            case TOKENS -> requireNonNull(tokens).handle(request);
        }
    }
}
