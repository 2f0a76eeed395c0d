package dev.weir.schema;

import dev.weir.api.Result;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A {@link Result}. A side of kind {@link Kind#UNIT} carries nothing. */
final class ResultShape extends Shape {
    static final Names SIDES = new Names("side", List.of("ok", "err"));

    private final List<Shape> sides;

    ResultShape(Shape ok, Shape err) {
        super(Kind.RESULT, Result.class);
        this.sides = List.of(ok, err);
    }

    static int sideOf(Object result) {
        return result instanceof Result.Ok ? 0 : 1;
    }

    static Object contentOf(Object result) {
        return result instanceof Result.Ok<?, ?> ok ? ok.value() : ((Result.Err<?, ?>) result).error();
    }

    static Object create(int side, Object content) {
        return side == 0 ? Result.ok(content) : Result.err(content);
    }

    Shape side(int side) {
        return sides.get(side);
    }

    @Override
    List<Shape> parts() {
        return sides;
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.ResultType(describeSide(0, graph), describeSide(1, graph));
    }

    private @Nullable SchemaType describeSide(int side, GraphBuilder graph) {
        return side(side).kind == Kind.UNIT ? null : side(side).describe(graph);
    }
}
