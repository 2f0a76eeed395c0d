package dev.weir.schema;

import dev.weir.api.Binary;
import dev.weir.api.FilePath;
import dev.weir.api.Quantity;
import dev.weir.api.Restrict;
import dev.weir.api.Text;
import java.lang.invoke.MethodType;
import java.math.BigDecimal;
import java.net.URI;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the shapes of the types that have no other type inside them. */
final class LeafBinder {
    /** Past this an annotation's {@code double} may not be the integer that its author wrote. */
    private static final BigDecimal EXACT_BOUND_MAX = BigDecimal.valueOf((1L << 53) - 1);

    private static final Map<Class<?>, Shape> UNRESTRICTED = Stream.of(
                    SimpleShape.BOOL,
                    SimpleShape.DURATION,
                    SimpleShape.UNIT,
                    StringShape.STRING,
                    StringShape.CHAR,
                    StringShape.CODE_POINT,
                    StringShape.UUID_TEXT,
                    StringShape.DATETIME)
            .collect(Collectors.toMap(shape -> shape.javaClass, shape -> shape));

    private LeafBinder() {}

    /** Returns null if the class is not such a type. */
    static @Nullable Shape bind(Class<?> raw, Restrictions restrictions) {
        Class<?> boxed = MethodType.methodType(raw).wrap().returnType();
        for (IntegerShape.Width width : IntegerShape.Width.values()) {
            if (width.javaClass == boxed) {
                return integer(width, restrictions);
            }
        }
        if (boxed == Float.class || boxed == Double.class) {
            return new FloatShape(boxed == Float.class, restrictions.range());
        }
        if (raw == Text.class) {
            List<String> languages = restrictions
                    .take(Restrict.Languages.class)
                    .map(given -> List.of(given.value()))
                    .orElse(List.of());
            return new TextShape(languages, restrictions.length(), restrictions.regex());
        }
        if (raw == Binary.class) {
            List<String> mimeTypes = restrictions
                    .take(Restrict.MimeTypes.class)
                    .map(given -> List.of(given.value()))
                    .orElse(List.of());
            return new BinaryShape(mimeTypes, restrictions.length());
        }
        if (raw == URI.class) {
            return StringShape.url(restrictions
                    .take(Restrict.Urls.class)
                    .map(given -> new SchemaType.UrlType(List.of(given.schemes()), List.of(given.hosts())))
                    .orElse(new SchemaType.UrlType(List.of(), List.of())));
        }
        if (raw == FilePath.class) {
            return StringShape.path(restrictions
                    .take(Restrict.Paths.class)
                    .map(given -> new SchemaType.PathType(given.direction(), given.kind()))
                    .orElse(new SchemaType.PathType(Restrict.Paths.Direction.IN_OUT, Restrict.Paths.Kind.ANY)));
        }
        return raw == Quantity.class ? quantity(restrictions) : UNRESTRICTED.get(boxed);
    }

    private static Shape integer(IntegerShape.Width width, Restrictions restrictions) {
        Bounds bounds = restrictions.range();
        for (BigDecimal bound : Arrays.asList(bounds.min(), bounds.max())) {
            if (bound != null
                    && (bound.scale() > 0
                            || bound.abs().compareTo(EXACT_BOUND_MAX) > 0
                            || !width.holds(bound.longValue()))) {
                throw restrictions.problem("@Range cannot bound this type at " + bound
                        + "; use a whole number that the type holds, of less than 2^53");
            }
        }
        return new IntegerShape(width, bounds);
    }

    private static Shape quantity(Restrictions restrictions) {
        List<String> units = restrictions
                .take(Restrict.Units.class)
                .map(given -> List.of(given.value()))
                .orElse(List.of());
        if (units.isEmpty()) {
            throw restrictions.problem("a Quantity needs its units; write it like @Restrict.Units(\"kg\") Quantity");
        }
        Bounds bounds = restrictions.range();
        if (units.size() > 1 && !bounds.equals(Bounds.NONE)) {
            throw restrictions.problem("@Range cannot compare different units; allow one unit, or remove the range");
        }
        return new QuantityShape(units, bounds);
    }
}
