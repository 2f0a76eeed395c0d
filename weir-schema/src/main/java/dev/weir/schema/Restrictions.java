package dev.weir.schema;

import com.fasterxml.jackson.core.io.NumberOutput;
import dev.weir.api.Restrict;
import java.lang.annotation.Annotation;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import org.jspecify.annotations.Nullable;

/** The {@link Restrict} annotations on one use of a type. Each is taken once; any left over was misplaced. */
final class Restrictions {
    private final JavaType type;
    private final String place;
    private final List<Annotation> remaining;

    Restrictions(JavaType type, String place) {
        this.type = type;
        this.place = place;
        this.remaining = new ArrayList<>(type.restrictions());
    }

    <A extends Annotation> Optional<A> take(Class<A> kind) {
        List<A> found =
                remaining.stream().filter(kind::isInstance).map(kind::cast).toList();
        if (found.size() > 1) {
            throw problem("@" + kind.getSimpleName() + " is on both a type variable and its argument; keep one");
        }
        remaining.removeAll(found);
        return found.stream().findFirst();
    }

    Bounds range() {
        Restrict.Range range = take(Restrict.Range.class).orElse(null);
        if (range == null) {
            return Bounds.NONE;
        }
        if (!(range.min() <= range.max())
                || range.min() == Double.POSITIVE_INFINITY
                || range.max() == Double.NEGATIVE_INFINITY) {
            throw problem("@Range allows no value; make min at most max");
        }
        return new Bounds(decimal(range.min()), decimal(range.max()));
    }

    private static @Nullable BigDecimal decimal(double bound) {
        if (Double.isInfinite(bound)) {
            return null;
        }
        BigDecimal shortest = new BigDecimal(NumberOutput.toString(bound, true)).stripTrailingZeros();
        return shortest.scale() < 0 ? shortest.setScale(0) : shortest;
    }

    Bounds length() {
        Restrict.Length length = take(Restrict.Length.class).orElse(null);
        if (length == null) {
            return Bounds.NONE;
        }
        if (length.min() < 0 || length.min() > length.max()) {
            throw problem("@Length is impossible; make min at least 0 and at most max");
        }
        return new Bounds(
                length.min() == 0 ? null : BigDecimal.valueOf(length.min()),
                length.max() == Integer.MAX_VALUE ? null : BigDecimal.valueOf(length.max()));
    }

    @Nullable
    Integer fixedLength() {
        Integer length = take(Restrict.FixedLength.class)
                .map(Restrict.FixedLength::value)
                .orElse(null);
        if (length != null && (length < 1 || length > Limits.ELEMENTS_MAX)) {
            throw problem("@FixedLength is out of range; use 1 to " + Limits.ELEMENTS_MAX);
        }
        return length;
    }

    @Nullable
    Pattern regex() {
        return take(Restrict.Regex.class)
                .map(regex -> compile(regex.value(), place))
                .orElse(null);
    }

    static Pattern compile(String regex, String place) {
        try {
            return Pattern.compile(regex);
        } catch (PatternSyntaxException e) {
            throw new UnsupportedTypeException(
                    place, regex + " is not a regular expression (" + e.getDescription() + "); correct it");
        }
    }

    void checkAllTaken() {
        if (remaining.isEmpty()) {
            return;
        }
        String name = remaining.get(0).annotationType().getSimpleName();
        String targets = switch (name) {
            case "Range" -> "a number or a Quantity";
            case "Length" -> "a Text or a Binary";
            case "FixedLength" -> "a List, or an array as in int @FixedLength(3) []";
            case "Regex", "Languages" -> "a Text";
            case "MimeTypes" -> "a Binary";
            case "Urls" -> "a URI";
            case "Units" -> "a Quantity";
            default -> "a FilePath";
        };
        throw problem("@" + name + " does not apply to " + type + "; put it on " + targets);
    }

    UnsupportedTypeException problem(String problemAndFix) {
        return new UnsupportedTypeException(place, problemAndFix);
    }
}
