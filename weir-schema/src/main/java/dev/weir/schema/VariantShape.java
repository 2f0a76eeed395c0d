package dev.weir.schema;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A sealed interface, whose cases are records. */
class VariantShape extends Shape {
    final JavaType type;
    final Names names;

    /** Filled after construction, because a case may lead back here. */
    final RecordShape[] cases;

    VariantShape(Kind kind, JavaType type, List<String> names) {
        super(kind, type.raw());
        this.type = type;
        this.names = new Names("case", names);
        this.cases = new RecordShape[names.size()];
    }

    /** Returns what a case carries: nothing, its one component if that is named {@code value}, or else its record. */
    final @Nullable Shape payload(int position) {
        RecordShape record = cases[position];
        if (record.fields.length == 0 && kind == Kind.VARIANT) {
            return null;
        }
        return isWrapper(record) ? record.fields[0] : record;
    }

    final int positionOf(Object value) {
        int position = 0;
        while (cases[position].javaClass != value.getClass()) {
            position++;
        }
        return position;
    }

    final @Nullable Object payloadOf(int position, Object value) {
        return isWrapper(cases[position]) ? cases[position].get(value, 0) : value;
    }

    final Object create(int position, @Nullable Object payload) {
        if (payload == null) {
            return cases[position].create(new Object[0]);
        }
        return isWrapper(cases[position]) ? cases[position].create(new Object[] {payload}) : payload;
    }

    private static boolean isWrapper(RecordShape record) {
        return record.kind == Kind.RECORD
                && record.fields.length == 1
                && record.names.get(0).equals("value");
    }

    @Override
    final List<Shape> parts() {
        return List.of(cases);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return graph.define(type, () -> {
            List<SchemaType.Case> described = new ArrayList<>();
            for (int i = 0; i < cases.length; i++) {
                Shape payload = payload(i);
                described.add(new SchemaType.Case(names.get(i), payload == null ? null : payload.describe(graph)));
            }
            return new SchemaType.VariantType(described);
        });
    }
}
