package dev.weir.server.http;

import static java.util.Objects.requireNonNull;

import dev.weir.engine.agent.AgentId;
import dev.weir.engine.execution.AgentType;
import dev.weir.server.openapi.OpenApi;
import dev.weir.server.routes.Match;
import dev.weir.server.routes.Route;
import dev.weir.server.routes.RouteTable;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The routes that one host name serves, as of one revision. */
public final class Site {

    /** What a host that no application has gets. */
    static final Site NONE = new Site("", RouteTable.of(List.of()), List.of(), null);

    final RouteTable routes;
    final @Nullable Earlier earlier;

    private final String application;
    private final Map<String, AgentType> types;
    private final Map<Route, Cors> cors;
    private byte @Nullable [] openApi;

    /** The earlier revisions of a site, whose sessions keep their URLs and their types. Its futures may load code. */
    public interface Earlier {
        /** Gives the site of a revision, or nothing if the present one has the same routes and types. */
        CompletableFuture<Optional<Site>> at(long revision);

        /** Gives the latest site that has a streaming endpoint at a path. */
        CompletableFuture<Optional<Site>> withEndpoint(String basePath);
    }

    /** @param earlier null if every revision has had the same routes and types */
    public Site(String application, RouteTable routes, List<AgentType> types, @Nullable Earlier earlier) {
        this.application = application;
        this.routes = routes;
        this.earlier = earlier;
        this.types = types.stream()
                .collect(Collectors.toUnmodifiableMap(type -> type.schema().name(), type -> type));
        this.cors = routes.routes().stream().collect(Collectors.toUnmodifiableMap(route -> route, Cors::of));
    }

    AgentId agentOf(Match match) {
        return new AgentId(
                requireNonNull(types.get(match.route().agent().name())),
                match.route().id(match));
    }

    @Nullable
    Cors corsAt(String method, String path) {
        Route route = routes.routeAt(method, path);
        return route == null ? null : cors.get(route);
    }

    /** Written on first use, which keeps it out of the start-up. */
    synchronized byte[] openApi() {
        openApi = openApi == null ? OpenApi.yaml(application, routes.routes()) : openApi;
        return openApi;
    }
}
