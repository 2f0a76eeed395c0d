package dev.weir.server.routes;

import dev.weir.server.routes.Match.Resource;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;

/** One shape of URL that a route answers: its only one, or one in the family of a route with streams. */
record Target(Route route, Resource resource, boolean forked, PathTemplate template) {
    private static final PathTemplate FORK = suffix("/forks/{fork}");
    private static final PathTemplate SESSION = suffix("/invocations/{session}");
    private static final PathTemplate SLOT = SESSION.then(suffix("/streams/{slot}"));
    private static final PathTemplate TOKENS = SESSION.then(suffix("/tokens"));

    static List<Target> allOf(Route route) {
        PathTemplate base = route.template();
        if (!route.streaming()) {
            return List.of(new Target(route, Resource.CALL, false, base));
        }
        List<Target> family = new ArrayList<>(List.of(
                new Target(route, Resource.BASE, false, base),
                new Target(route, Resource.SESSION, false, base.then(SESSION)),
                new Target(route, Resource.SLOT, false, base.then(SLOT)),
                new Target(route, Resource.SESSION, true, base.then(FORK).then(SESSION)),
                new Target(route, Resource.SLOT, true, base.then(FORK).then(SLOT))));
        if (route.auth()) {
            family.add(new Target(route, Resource.TOKENS, false, base.then(TOKENS)));
            family.add(new Target(route, Resource.TOKENS, true, base.then(FORK).then(TOKENS)));
        }
        return family;
    }

    private static PathTemplate suffix(String text) {
        return PathTemplate.parse(text, IllegalStateException::new);
    }

    boolean answers(String httpMethod) {
        return resource != Resource.CALL || route.httpMethod().equals(httpMethod);
    }

    /** Takes apart a path that fits the template. */
    Match match(List<String> path) {
        PathTemplate base = route.template();
        int sessionAt = base.size() + (forked ? FORK.size() : 0) + 1;
        boolean inSession = resource != Resource.CALL && resource != Resource.BASE;
        return new Match(
                route,
                resource,
                base.valuesIn(path),
                PathSegments.join(path.subList(0, base.size())),
                forked ? requireId("fork", path.get(base.size() + 1)) : null,
                inSession ? requireId("session", path.get(sessionAt)) : null,
                resource == Resource.SLOT ? slotNamed(path.getLast()) : null);
    }

    private static String requireId(String kind, String id) {
        if (!PathSegments.isId(id)) {
            throw RequestException.badValue("A " + kind + " id must match [A-Za-z0-9._-]{1,128}: 1 to 128 ASCII"
                    + " letters, digits, dots, underscores or hyphens.");
        }
        return id;
    }

    private SlotRoute slotNamed(String name) {
        for (SlotRoute slot : route.slots()) {
            if (slot.name().equals(name)) {
                return slot;
            }
        }
        String known = route.slots().stream().map(SlotRoute::name).collect(Collectors.joining(", "));
        throw new RequestException(
                404, "ROUTE_NOT_FOUND", "This endpoint has no slot '" + name + "'. Its slots are: " + known + ".");
    }
}
