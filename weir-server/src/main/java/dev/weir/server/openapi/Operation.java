package dev.weir.server.openapi;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.Binding;
import dev.weir.schema.SchemaType;
import dev.weir.server.routes.ArgumentBinding;
import dev.weir.server.routes.ArgumentBinding.Location;
import dev.weir.server.routes.RequestException;
import dev.weir.server.routes.Route;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One HTTP method on one path, while it is being described. */
final class Operation {
    private final Components components;
    private final String httpMethod;
    private final String action;
    private final String summary;
    private final Map<String, JsonNode> parameters = new LinkedHashMap<>();
    private final Map<String, JsonNode> responses = new TreeMap<>();
    private @Nullable ObjectNode body;
    private final List<String> securitySchemes = new ArrayList<>(List.of("User"));

    /** The action is what follows the agent and the method in the operation's id. */
    Operation(Components components, String httpMethod, String action, String summary) {
        this.components = components;
        this.httpMethod = httpMethod;
        this.action = action;
        this.summary = summary;
        responses(Reply.BAD_REQUEST, Reply.UNAVAILABLE, Reply.OTHER);
    }

    String httpMethod() {
        return httpMethod;
    }

    /** Adds parameters of the protocol, except for a header that an argument has described already. */
    Operation parameters(String... names) {
        for (String name : names) {
            add(Components.common("parameters", name));
        }
        return this;
    }

    private void add(JsonNode parameter) {
        JsonNode resolved = components.resolve(parameter);
        String place = resolved.get("in").asText();
        String name = resolved.get("name").asText();
        parameters.putIfAbsent(
                place + " " + (place.equals("header") ? name.toLowerCase(Locale.ROOT) : name), parameter);
    }

    /** Adds the method's arguments in the query, the headers and the body. */
    Operation arguments(Route route, TypeSchemas types) {
        ObjectNode members = Nodes.closedObject();
        for (ArgumentBinding argument : route.argumentBindings()) {
            Binding binding = argument.binding();
            switch (argument.location()) {
                case PATH -> {}
                case QUERY, HEADER -> add(parameter(argument, types));
                case BODY -> Nodes.member(members, argument.key(), types.of(binding), !binding.isOptional());
            }
        }
        return route.hasBodyArguments()
                ? body(Nodes.content(Nodes.object().put("required", members.has("required")), MediaTypes.JSON, members))
                : this;
    }

    /** Adds what a request to a slot needs if it is to create the session, where the route allows that. */
    Operation mayCreateSession(Route route, TypeSchemas types) {
        if (!route.argumentsInUrl()) {
            return this;
        }
        for (ArgumentBinding argument : route.argumentBindings()) {
            if (argument.location() == Location.QUERY) {
                add(parameter(argument, types)
                        .put("required", false)
                        .put("description", "An argument of the method, for a request that creates the session."));
            }
        }
        return parameters("Ttl", "ExpiresAt");
    }

    private static ObjectNode parameter(ArgumentBinding argument, TypeSchemas types) {
        Binding binding = argument.binding();
        boolean list = binding.type() instanceof SchemaType.ListType;
        boolean required = switch (binding.type()) {
            case SchemaType.FixedListType fixed -> fixed.length() > 0;
            default -> !list && !binding.isOptional();
        };
        ObjectNode parameter = Nodes.object()
                .put("name", argument.key())
                .put("in", argument.location().name().toLowerCase(Locale.ROOT))
                .put("required", required);
        if (argument.location() == Location.HEADER && (list || binding.type() instanceof SchemaType.FixedListType)) {
            parameter.put("description", "Send the header once for each element. A comma does not separate them.");
        }
        // Text has no null: an absent option is a parameter that is left out.
        return parameter.set(
                "schema",
                types.of(binding.graph(), TypeSchemas.innermost(binding.graph().root())));
    }

    /** Says that, if the route has auth, a session's token will do in place of its owner's. */
    Operation acceptsSessionToken() {
        securitySchemes.addAll(List.of("SessionToken", "SessionTokenInQuery"));
        return this;
    }

    Operation body(ObjectNode requestBody) {
        this.body = requestBody;
        return this;
    }

    Operation response(int status, ObjectNode response) {
        responses.put(Integer.toString(status), response);
        return this;
    }

    /** Adds one more reason for a status, with a JSON body, to those that it may have already. */
    Operation alsoResponds(int status, String description, ObjectNode schema) {
        JsonNode earlier = responses.get(Integer.toString(status));
        ObjectNode response =
                earlier == null ? Nodes.object() : components.resolve(earlier).deepCopy();
        response.put("description", (response.path("description").asText("") + " " + description).strip());
        if (httpMethod.equals("HEAD")) {
            return response(status, response);
        }
        JsonNode other = response.path("content").path(MediaTypes.JSON).path("schema");
        return response(
                status,
                Nodes.content(
                        response,
                        MediaTypes.JSON,
                        other instanceof ObjectNode known && !known.equals(schema)
                                ? Nodes.anyOf(List.of(known, schema))
                                : schema));
    }

    /** Adds the refusals that the endpoint declares. */
    Operation refusals(Route route) {
        route.errors()
                .refusals()
                .forEach((status, codes) -> alsoResponds(
                        route.streaming() ? RequestException.unretried(status, 424) : status,
                        "The agent refused, with the code " + String.join(" or ", codes) + ".",
                        Components.common("schemas", "Error")));
        return this;
    }

    /** Adds responses, each in place of any that has its status. */
    Operation responses(Reply... replies) {
        for (Reply reply : replies) {
            responses.put(reply.status(), reply.describe(components, httpMethod.equals("HEAD")));
        }
        return this;
    }

    ObjectNode toNode(Route route, Identifiers ids) {
        ObjectNode node = Nodes.object()
                .put(
                        "operationId",
                        ids.claim(route.agent().name() + " " + route.method().name() + " " + action))
                .put("summary", summary);
        node.putArray("tags").add(route.agent().name());
        if (route.auth()) {
            ArrayNode security = node.putArray("security");
            securitySchemes.forEach(scheme -> security.add(components.securityRequirement(scheme)));
            responses(Reply.UNAUTHORIZED);
            if (route.streaming() && !responses.containsKey(Reply.FORBIDDEN.status())) {
                responses(Reply.FORBIDDEN);
            }
        }
        if (!route.rule().isOpen()) {
            alsoResponds(
                    403,
                    "The caller breaks a rule: "
                            + String.join(", and ", route.rule().conditions()) + ".",
                    Components.common("schemas", "Error"));
        }
        if (!parameters.isEmpty()) {
            node.putArray("parameters").addAll(parameters.values());
        }
        if (body != null) {
            node.set("requestBody", body);
        }
        node.putObject("responses").setAll(responses);
        return node;
    }
}
