package dev.weir.schema;

import dev.weir.api.Quantity;
import java.util.List;

/** {@link Quantity} and its restrictions. */
final class QuantityShape extends Shape {
    private final List<String> units;
    private final Bounds bounds;

    QuantityShape(List<String> units, Bounds bounds) {
        super(Kind.QUANTITY, Quantity.class);
        this.units = units;
        this.bounds = bounds;
    }

    Quantity check(Quantity value) {
        if (!units.contains(value.unit())) {
            throw InvalidValueException.unknown("unit", value.unit(), units);
        }
        if (!bounds.contains(value.amount())) {
            throw new InvalidValueException("out of range; use " + bounds + " " + value.unit());
        }
        return value;
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.QuantityType(units.get(0), units, bounds.min(), bounds.max());
    }
}
