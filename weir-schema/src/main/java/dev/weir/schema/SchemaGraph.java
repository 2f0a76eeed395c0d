package dev.weir.schema;

import java.util.List;

/** A type with the named types that it refers to, in the order in which a walk from the root meets them. */
public record SchemaGraph(List<Def> defs, SchemaType root) {
    public SchemaGraph {
        defs = List.copyOf(defs);
    }

    /**
     * A named type: a record, tuple, enum, flags, variant or union.
     *
     * @param id the qualified Java type with its arguments, the same in every graph
     * @param name the type as its author would write it, such as {@code Page<Order>}
     */
    public record Def(String id, String name, SchemaType body) {}

    /** Returns the body that a reference names, or any other type as it is. */
    public SchemaType resolve(SchemaType type) {
        if (!(type instanceof SchemaType.Ref ref)) {
            return type;
        }
        for (Def def : defs) {
            if (def.id().equals(ref.id())) {
                return def.body();
            }
        }
        throw new IllegalArgumentException("This graph does not define " + ref.id());
    }
}
