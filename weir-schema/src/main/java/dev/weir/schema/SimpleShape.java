package dev.weir.schema;

import dev.weir.api.Unit;
import java.time.Duration;
import java.util.List;

/** The shapes that have neither parts nor restrictions. */
final class SimpleShape extends Shape {
    static final Shape BOOL = new SimpleShape(Kind.BOOL, Boolean.class, new SchemaType.BoolType());
    static final Shape DURATION = new SimpleShape(Kind.DURATION, Duration.class, new SchemaType.DurationType());
    static final Shape UNIT = new SimpleShape(Kind.UNIT, Unit.class, new SchemaType.TupleType(List.of()));

    private static final Duration SHORTEST = Duration.ofNanos(Long.MIN_VALUE);
    private static final Duration LONGEST = Duration.ofNanos(Long.MAX_VALUE);

    private final SchemaType type;

    private SimpleShape(Kind kind, Class<?> javaClass, SchemaType type) {
        super(kind, javaClass);
        this.type = type;
    }

    static long nanoseconds(Duration duration) {
        if (duration.compareTo(SHORTEST) < 0 || duration.compareTo(LONGEST) > 0) {
            throw new InvalidValueException("a duration must fit 64 bits of nanoseconds; keep it within 292 years");
        }
        return duration.toNanos();
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return type;
    }
}
