package dev.weir.schema;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.api.Binary;
import dev.weir.api.FilePath;
import dev.weir.api.Quantity;
import dev.weir.api.Text;
import java.math.BigDecimal;
import java.net.URI;
import java.time.Duration;
import java.time.Instant;
import java.util.Base64;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The text of a value in an agent's id as the API gives it. Two values have the same text exactly when they are equal.
 * Agents are stored under what {@link CaseSpelling} makes of it, so it is part of the storage format.
 */
public final class PositionalText {
    /** Matches the text of a value that has no parts. */
    public static final String LEAF =
            "(?:@[a-z]++(?:\\[(?:[^\\]\\\\]|\\\\.)*+])?|c)?\"(?:[^\"\\\\]|\\\\.)*+\"|[\\w.+-]++";

    private static final Pattern ESCAPE = Pattern.compile("%\\p{XDigit}{2}");

    private final StringBuilder text = new StringBuilder(32);
    private int depth;

    private PositionalText(int depth) {
        this.depth = depth;
    }

    /**
     * Returns the text of a value, such as {@code ("north",s(2))} for a record.
     *
     * @throws InvalidValueException if it does not fit the type, or holds a stream
     */
    public static String format(Binding binding, @Nullable Object value) {
        return format(binding.shape, value);
    }

    static String format(Shape shape, @Nullable Object value) {
        return new PositionalText(0).write(shape, value).toString();
    }

    private StringBuilder write(Shape shape, @Nullable Object given) {
        Object value = shape.cast(given);
        switch (shape.kind) {
            case BOOL -> text.append(value);
            case INTEGER -> text.append(((IntegerShape) shape).format(value));
            case FLOAT -> writeFloat(((FloatShape) shape).format(value));
            case STRING -> writeString((StringShape) shape, value);
            case TEXT -> writeText(((TextShape) shape).check((Text) value));
            case BINARY -> writeBinary(((BinaryShape) shape).check((Binary) value));
            case DURATION ->
                quote(
                        "@dur",
                        Duration.ofNanos(SimpleShape.nanoseconds((Duration) value))
                                .toString());
            case QUANTITY ->
                quote("@qty", ((QuantityShape) shape).check((Quantity) value).toString());
            case UNIT -> text.append("()");
            case RECORD, TUPLE -> writeProduct((ProductShape) shape, value);
            case LIST -> writeList((ListShape) shape, value);
            case MAP -> writeMap((MapShape) shape, (Map<?, ?>) value);
            case ENUM -> text.append('v').append(((EnumShape) shape).positionOf(value));
            case FLAGS -> writeFlags((EnumShape) shape, (Set<?>) value);
            case VARIANT -> writeVariant((VariantShape) shape, value);
            case UNION -> writeUnion((UnionShape) shape, value);
            case OPTION ->
                ((Optional<?>) value)
                        .ifPresentOrElse(
                                inner -> wrap("s", ((OptionShape) shape).inner, inner), () -> text.append('n'));
            case RESULT -> writeResult((ResultShape) shape, value);
            case STREAM -> throw StreamShape.misplaced();
        }
        return text;
    }

    private void writeFloat(String shortest) {
        String plain = shortest.contains("E")
                ? new BigDecimal(shortest).stripTrailingZeros().toPlainString()
                : shortest;
        text.append(plain).append(plain.contains(".") ? "" : ".0");
    }

    private void writeString(StringShape shape, Object value) {
        String string = shape.format(value);
        if (shape.type instanceof SchemaType.StringType) {
            quote("", string);
        } else if (value instanceof URI url) {
            quote("@u", canonical(url));
        } else if (value instanceof UUID) {
            quote("@uuid", string);
        } else if (value instanceof Instant) {
            quote("@dt", string);
        } else {
            quote(value instanceof FilePath ? "@p" : "c", string);
        }
    }

    /** Removes the differences that {@link URI#equals} ignores. */
    private static String canonical(URI url) {
        String rest = url.getRawSchemeSpecificPart();
        if (!url.isOpaque()) {
            String authority = url.getHost() == null
                    ? url.getRawAuthority()
                    : (url.getRawUserInfo() == null ? "" : url.getRawUserInfo() + "@")
                            + url.getHost().toLowerCase(Locale.ROOT)
                            + (url.getPort() < 0 ? "" : ":" + url.getPort());
            rest = "//" + Objects.requireNonNullElse(authority, "") + url.getRawPath()
                    + (url.getRawQuery() == null ? "" : "?" + url.getRawQuery());
        }
        String whole = url.getScheme().toLowerCase(Locale.ROOT) + ":" + rest
                + (url.getRawFragment() == null ? "" : "#" + url.getRawFragment());
        return ESCAPE.matcher(whole).replaceAll(escape -> escape.group().toUpperCase(Locale.ROOT));
    }

    private void writeText(Text value) {
        quote(value.language().map(language -> "@t[" + language + "]").orElse("@t"), value.text());
    }

    private void writeBinary(Binary value) {
        String mimeType = value.mimeType().orElse("").replace("\\", "\\\\").replace("]", "\\]");
        quote("@b[" + mimeType + "]", Base64.getEncoder().encodeToString(value.bytes()));
    }

    private void quote(String prefix, String string) {
        text.append(prefix).append('"');
        JsonStringEncoder.getInstance().quoteAsString(string, text);
        text.append('"');
    }

    private void writeProduct(ProductShape shape, Object value) {
        open("(");
        for (int i = 0; i < shape.fields.length; i++) {
            text.append(i == 0 ? "" : ",");
            try {
                write(shape.fields[i], shape.get(value, i));
            } catch (InvalidValueException e) {
                throw shape.inField(i, e);
            }
        }
        close(")");
    }

    private void writeList(ListShape shape, Object value) {
        open("[");
        int index = 0;
        for (Object element : shape.elements(value)) {
            text.append(index == 0 ? "" : ",");
            try {
                write(shape.element, element);
            } catch (InvalidValueException e) {
                throw e.inElement(index);
            }
            index++;
        }
        close("]");
    }

    /** Sorts the entries, because maps are equal whatever their order. */
    private void writeMap(MapShape shape, Map<?, ?> map) {
        Limits.checkElements(map.size());
        open("m[");
        Map<String, String> entries = new TreeMap<>();
        map.forEach((key, value) -> {
            String keyText = new PositionalText(depth).write(shape.key, key).toString();
            if (entries.put(keyText, "(" + keyText + "," + new PositionalText(depth).write(shape.value, value) + ")")
                    != null) {
                throw MapShape.duplicateKey();
            }
        });
        text.append(String.join(",", entries.values()));
        close("]");
    }

    private void writeFlags(EnumShape shape, Set<?> flags) {
        text.append(flags.stream()
                .map(flag -> Integer.toString(shape.positionOf(flag)))
                .collect(Collectors.joining(",", "f(", ")")));
    }

    private void writeVariant(VariantShape shape, Object value) {
        int position = shape.positionOf(value);
        Shape payload = shape.payload(position);
        text.append('v').append(position);
        if (payload != null) {
            open("(");
            write(payload, shape.payloadOf(position, value));
            close(")");
        }
    }

    private void writeUnion(UnionShape shape, Object value) {
        int position = shape.positionOf(value);
        wrap("u" + position, shape.body(position), shape.checkedBody(position, value));
    }

    private void writeResult(ResultShape shape, Object result) {
        int side = ResultShape.sideOf(result);
        if (shape.side(side).kind == Shape.Kind.UNIT) {
            text.append(ResultShape.SIDES.get(side));
        } else {
            wrap(ResultShape.SIDES.get(side), shape.side(side), ResultShape.contentOf(result));
        }
    }

    private void wrap(String prefix, Shape shape, Object value) {
        text.append(prefix).append('(');
        write(shape, value).append(')');
    }

    /** Enters what is a level of plain JSON too, so that nothing which that encoding accepts is too deep here. */
    private void open(String bracket) {
        if (++depth > Limits.DEPTH_MAX) {
            throw Limits.tooDeep();
        }
        text.append(bracket);
    }

    private void close(String bracket) {
        depth--;
        text.append(bracket);
    }
}
