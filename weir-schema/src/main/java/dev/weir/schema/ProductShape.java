package dev.weir.schema;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A record or tuple: a fixed row of fields. */
abstract class ProductShape extends Shape {
    final Names names;

    /** Filled after construction, because a field may lead back here. */
    final Shape[] fields;

    ProductShape(Kind kind, Class<?> javaClass, List<String> names) {
        super(kind, javaClass);
        this.names = new Names("member", names);
        this.fields = new Shape[names.size()];
    }

    abstract Object create(@Nullable Object[] values);

    abstract @Nullable Object get(Object value, int field);

    /** Adds the step into one field to the path of a problem. */
    final InvalidValueException inField(int field, InvalidValueException problem) {
        return kind == Kind.TUPLE ? problem.inElement(field) : problem.inMember(names.get(field));
    }

    @Override
    final List<Shape> parts() {
        return List.of(fields);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        if (kind == Kind.TUPLE) {
            return new SchemaType.TupleType(
                    parts().stream().map(field -> field.describe(graph)).toList());
        }
        return new SchemaType.RecordType(IntStream.range(0, fields.length)
                .mapToObj(i -> new SchemaType.Field(names.get(i), fields[i].describe(graph)))
                .toList());
    }
}
