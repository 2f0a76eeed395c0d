package dev.weir.server.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.server.routes.ArgumentBinding;
import dev.weir.server.routes.ArgumentBinding.Location;
import dev.weir.server.routes.PathSegments;
import dev.weir.server.routes.Route;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The paths of a document. */
final class PathItems {
    private static final Pattern VARIABLE = Pattern.compile("\\{([^}]+)}");

    private final ObjectNode paths;
    private final TypeSchemas types;
    private final Identifiers operationIds = new Identifiers();

    /** OpenAPI forbids two paths that differ only in their variables' names, so the first names them for all. */
    private final Map<String, String> templatesByShape = new HashMap<>();

    PathItems(ObjectNode paths, TypeSchemas types) {
        this.paths = paths;
        this.types = types;
    }

    /** Returns a route's path as it is written in a URL. */
    static String base(Route route) {
        return Stream.of(route.pathTemplate().substring(1).split("/", -1))
                .map(segment -> segment.startsWith("{") ? "/" + segment : literal(segment))
                .collect(Collectors.joining());
    }

    /** Returns a slash and the escaped segment. A dollar needs no escape, and {@code $result} is clearer without. */
    static String literal(String segment) {
        return PathSegments.join(List.of(segment)).replace("%24", "$");
    }

    /** Returns a variable for the id of a session or a fork, under a name that the route does not use. */
    static String idVariable(Route route, String kind) {
        String name = kind;
        while (route.pathTemplate().contains("{" + name + "}")) {
            name += "Id";
        }
        return "{" + name + "}";
    }

    /**
     * Adds an operation and its path variables.
     *
     * @param template the route's {@link #base}, and after it any segments whose variables are ids
     */
    void add(Route route, String template, Operation operation) {
        String path =
                templatesByShape.computeIfAbsent(VARIABLE.matcher(template).replaceAll("{}"), _ -> template);
        List<ArgumentBinding> bound = Stream.concat(route.idBindings().stream(), route.argumentBindings().stream())
                .filter(binding -> binding.location() == Location.PATH)
                .toList();
        List<ObjectNode> variables = new ArrayList<>();
        for (String name :
                VARIABLE.matcher(path).results().map(match -> match.group(1)).toList()) {
            ObjectNode schema = variables.size() < bound.size()
                    ? types.of(bound.get(variables.size()).binding())
                    : Components.common("schemas", "Id");
            variables.add(Nodes.object()
                    .put("name", name)
                    .put("in", "path")
                    .put("required", true)
                    .set("schema", schema));
        }

        ObjectNode item = paths.withObjectProperty(path);
        ObjectNode node = operation.toNode(route, operationIds);
        if (!variables.isEmpty()) {
            // Calls that share a path may give its variables different types. A stream's URL has only one route.
            if (route.streaming()) {
                item.putArray("parameters").addAll(variables);
            } else {
                variables
                        .reversed()
                        .forEach(
                                variable -> node.withArrayProperty("parameters").insert(0, variable));
            }
        }
        item.set(operation.httpMethod().toLowerCase(Locale.ROOT), node);
    }
}
