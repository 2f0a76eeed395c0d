package dev.weir.schema;

import java.util.List;
import java.util.Optional;

/** An {@link Optional}. */
final class OptionShape extends Shape {
    final Shape inner;

    OptionShape(Shape inner) {
        super(Kind.OPTION, Optional.class);
        this.inner = inner;
    }

    @Override
    List<Shape> parts() {
        return List.of(inner);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.OptionType(inner.describe(graph));
    }
}
