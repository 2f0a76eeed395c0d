package dev.weir.server.openapi;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.protocol.streams.MediaTypes;
import dev.weir.schema.Binding;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import dev.weir.server.routes.Route;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Describes an endpoint without streams, whose statuses follow from its result type. */
final class CallEndpoint {
    private final Route route;
    private final TypeSchemas types;
    private final Operation operation;
    private final List<ObjectNode> failures = new ArrayList<>();

    CallEndpoint(Route route, TypeSchemas types, Components components) {
        this.route = route;
        this.types = types;
        String summary = "Call " + route.agent().name() + "." + route.method().name();
        this.operation = new Operation(components, route.httpMethod(), "", summary);
    }

    void describe(PathItems paths) {
        operation
                .arguments(route, types)
                .parameters("IdempotencyKey")
                .responses(Reply.CONFLICT, Reply.TOO_LARGE, Reply.TOO_MANY);
        Binding result = route.method().result();
        if (result == null) {
            returnsNothing();
        } else {
            returns(result.graph(), result.graph().root());
        }
        failures.forEach(
                schema -> operation.alsoResponds(route.errors().errStatus(), "The method returned an error.", schema));
        operation.refusals(route).alsoResponds(500, "The method failed.", Components.common("schemas", "Error"));
        paths.add(route, PathItems.base(route), operation);
    }

    private void returns(SchemaGraph graph, @Nullable SchemaType type) {
        switch (type) {
            case null -> returnsNothing();
            case SchemaType.OptionType option -> {
                operation.response(404, Reply.bodiless("The method returned no value.", ""));
                returns(graph, option.inner());
            }
            case SchemaType.ResultType result -> {
                failures.add(types.of(graph, result.err()));
                returns(graph, result.ok());
            }
            case SchemaType.BinaryType binary -> operation.response(200, bytes(binary.mimeTypes()));
            default -> operation.response(200, json("The method's result.", types.of(graph, type)));
        }
    }

    private void returnsNothing() {
        operation.response(204, Reply.bodiless("The method has returned.", ""));
    }

    private static ObjectNode bytes(List<String> mimeTypes) {
        ObjectNode response = Reply.bodiless("The bytes of the method's result, with its MIME type.", "");
        List<String> possible = new ArrayList<>(mimeTypes);
        // A value may always state no type.
        possible.add(mimeTypes.isEmpty() ? "*/*" : MediaTypes.BYTES);
        possible.forEach(
                type -> Nodes.content(response, type, Nodes.typed("string").put("format", "binary")));
        return response;
    }

    private static ObjectNode json(String description, ObjectNode schema) {
        return Nodes.content(Reply.bodiless(description, ""), MediaTypes.JSON, schema);
    }
}
