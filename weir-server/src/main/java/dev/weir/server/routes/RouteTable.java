package dev.weir.server.routes;

import dev.weir.schema.agent.AgentSchema;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** The routes of an application's agents. It never changes, so any thread may use it. */
public final class RouteTable {
    private final List<Route> routes;
    private final RouteTrie trie = new RouteTrie();

    private RouteTable(List<Route> routes) {
        this.routes = routes;
        List<Target> targets =
                routes.stream().flatMap(route -> Target.allOf(route).stream()).toList();
        Clashes.check(targets);
        targets.forEach(trie::add);
    }

    /**
     * Reads the agents' HTTP annotations.
     *
     * @throws dev.weir.schema.agent.DefinitionException if one is wrong, or two routes clash
     */
    public static RouteTable of(List<AgentSchema> agents) {
        return new RouteTable(agents.stream()
                .flatMap(agent -> RouteReader.read(agent).stream())
                .toList());
    }

    /** Returns one route per endpoint, in the order of the agents and their methods. */
    public List<Route> routes() {
        return routes;
    }

    /**
     * Finds the route of a request. The server's own paths, {@code /v1/stream/...} and {@code /openapi.yaml}, are never
     * found, even where a variable would fit them.
     *
     * @param rawPath the path as it was sent, without the query
     * @throws RequestException 400 for a malformed path, session id or fork id; 404 for an unknown slot
     */
    public Resolution resolve(String httpMethod, String rawPath) {
        List<String> path = PathSegments.split(rawPath);
        if (Clashes.isReserved(path)) {
            return new Resolution.NotFound();
        }
        Target found = trie.find(path, target -> target.answers(httpMethod));
        if (found != null) {
            return found.match(path);
        }
        Set<String> allowed = new TreeSet<>();
        trie.find(path, target -> {
            allowed.add(target.route().httpMethod());
            return false;
        });
        return allowed.isEmpty() ? new Resolution.NotFound() : new Resolution.WrongMethod(List.copyOf(allowed));
    }

    /**
     * Finds the route whose URL a request has, even if {@link #resolve} refuses it for its method, an id or its slot.
     *
     * @throws RequestException 400 for a malformed path
     */
    public @Nullable Route routeAt(String httpMethod, String rawPath) {
        List<String> path = PathSegments.split(rawPath);
        if (Clashes.isReserved(path)) {
            return null;
        }
        Target exact = trie.find(path, target -> target.answers(httpMethod));
        Target found = exact != null ? exact : trie.find(path, _ -> true);
        return found == null ? null : found.route();
    }
}
