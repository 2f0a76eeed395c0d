package dev.weir.schema;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Describes a shape as a {@link SchemaGraph}. */
final class GraphBuilder {
    /** A null value holds the place of a definition whose body is still being described. */
    private final Map<String, SchemaGraph.@Nullable Def> defs = new LinkedHashMap<>();

    private GraphBuilder() {}

    static SchemaGraph build(Shape shape) {
        GraphBuilder builder = new GraphBuilder();
        SchemaType root = shape.describe(builder);
        return new SchemaGraph(
                builder.defs.values().stream().map(Objects::requireNonNull).toList(), root);
    }

    /** Defines a named type unless that has begun already, and returns a reference to it. */
    SchemaType define(JavaType type, Supplier<SchemaType> body) {
        String id = type.qualifiedName();
        if (!defs.containsKey(id)) {
            defs.put(id, null);
            defs.put(id, new SchemaGraph.Def(id, type.toString(), body.get()));
        }
        return new SchemaType.Ref(id);
    }
}
