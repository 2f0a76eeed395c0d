package dev.weir.schema;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A record with no Java class, such as a method's parameters. Its values are arrays. */
final class RowShape extends ProductShape {
    RowShape(List<String> names, List<Shape> shapes) {
        super(Kind.RECORD, Object[].class, names);
        Arrays.setAll(fields, shapes::get);
    }

    @Override
    Object create(@Nullable Object[] values) {
        return values;
    }

    @Override
    @Nullable
    Object get(Object value, int field) {
        return ((Object[]) value)[field];
    }
}
