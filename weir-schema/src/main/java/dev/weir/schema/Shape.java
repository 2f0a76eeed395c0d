package dev.weir.schema;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * How the values of one Java type are built, taken apart and restricted. A shape knows no encoding: each encoding is
 * one switch over {@link Kind}. Shapes may form cycles, and do not change once {@link Binder} has returned them.
 */
abstract class Shape {
    /** Which subclass a shape is, and which of its forms. */
    enum Kind {
        BOOL,
        INTEGER,
        FLOAT,
        STRING,
        TEXT,
        BINARY,
        DURATION,
        QUANTITY,
        UNIT,
        RECORD,
        TUPLE,
        LIST,
        MAP,
        ENUM,
        FLAGS,
        VARIANT,
        UNION,
        OPTION,
        RESULT,
        STREAM
    }

    final Kind kind;

    /** The class of the values, boxed. */
    final Class<?> javaClass;

    Shape(Kind kind, Class<?> javaClass) {
        this.kind = kind;
        this.javaClass = javaClass;
    }

    abstract SchemaType describe(GraphBuilder graph);

    /** Returns the shapes directly inside this one. */
    List<Shape> parts() {
        return List.of();
    }

    /** Returns a value from Java code once it is known to be of this shape's class. A null option is none. */
    final Object cast(@Nullable Object value) {
        if (value == null) {
            if (kind == Kind.OPTION) {
                return Optional.empty();
            }
            throw new InvalidValueException(
                    "expected " + javaClass.getSimpleName() + ", found null; give a value or declare an Optional");
        }
        if (!javaClass.isInstance(value)) {
            throw new InvalidValueException("expected " + javaClass.getTypeName() + ", found "
                    + value.getClass().getTypeName());
        }
        return value;
    }

    /** Tells whether this shape, or any at any depth inside it, passes a test. */
    final boolean contains(Predicate<Shape> test) {
        Set<Shape> seen = new HashSet<>();
        Deque<Shape> pending = new ArrayDeque<>(List.of(this));
        while (!pending.isEmpty()) {
            Shape next = pending.pop();
            if (test.test(next)) {
                return true;
            }
            if (seen.add(next)) {
                pending.addAll(next.parts());
            }
        }
        return false;
    }
}
