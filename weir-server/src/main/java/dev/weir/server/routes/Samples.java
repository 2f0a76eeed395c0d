package dev.weir.server.routes;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.weir.schema.Binding;
import dev.weir.schema.PlainJson;
import dev.weir.schema.PlainText;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import java.math.BigDecimal;
import java.util.List;
import java.util.stream.Collectors;

/**
 * Makes up values for examples. Each is a guess that the real parser then checks, so a type with rules that the guess
 * breaks gives an {@link dev.weir.schema.InvalidValueException}.
 */
final class Samples {
    private static final int DEPTH_MAX = 4;

    private final SchemaGraph graph;
    private final String word;

    private Samples(Binding binding, String word) {
        this.graph = binding.graph();
        this.word = word;
    }

    /** Returns a value in plain JSON. */
    static String json(Binding binding) {
        String json = new Samples(binding, "hello").guess(binding.type(), 0);
        byte[] bytes = json.getBytes(UTF_8);
        PlainJson.decode(binding, bytes, 0, bytes.length);
        return json;
    }

    /** Returns the texts for a path variable, query parameter or header: one for a scalar, and else none. */
    static List<String> texts(Binding binding) {
        List<String> texts = PlainText.isScalar(binding)
                ? List.of(new Samples(binding, "demo").guess(binding.type(), 0).replace("\"", ""))
                : List.of();
        PlainText.parse(binding, texts);
        return texts;
    }

    static String member(String name, String json) {
        return quote(name) + ":" + json;
    }

    private String guess(SchemaType type, int depth) {
        if (depth > DEPTH_MAX) {
            return "null";
        }
        return switch (graph.resolve(type)) {
            case SchemaType.BoolType _ -> "true";
            case SchemaType.StringType _, SchemaType.PathType _ -> quote(word);
            case SchemaType.CharType _ -> quote("a");
            case SchemaType.UuidType _ -> quote("00000000-0000-4000-8000-000000000001");
            case SchemaType.DatetimeType _ -> quote("2030-01-01T00:00:00Z");
            case SchemaType.DurationType _ -> "{\"nanoseconds\":\"1000000000\"}";
            case SchemaType.TextType _ -> "{\"text\":\"hello\"}";
            case SchemaType.BinaryType _ -> "{\"bytes\":\"aGVsbG8\"}";
            case SchemaType.NumberType number -> number(number);
            case SchemaType.EnumType choice
            when !choice.cases().isEmpty() -> quote(choice.cases().getFirst());
            case SchemaType.ListType _, SchemaType.MapType _, SchemaType.FlagsType _ -> "[]";
            case SchemaType.RecordType product ->
                product.fields().stream()
                        .map(field -> member(field.name(), guess(field.type(), depth + 1)))
                        .collect(Collectors.joining(",", "{", "}"));
            case SchemaType.TupleType tuple ->
                tuple.elements().stream()
                        .map(element -> guess(element, depth + 1))
                        .collect(Collectors.joining(",", "[", "]"));
            case SchemaType.VariantType variant -> variant(variant.cases().getFirst(), depth);
            default -> "null";
        };
    }

    private String variant(SchemaType.Case first, int depth) {
        return first.payload() == null
                ? quote(first.name())
                : "{" + member(first.name(), guess(first.payload(), depth + 1)) + "}";
    }

    private static String number(SchemaType.NumberType type) {
        BigDecimal value = BigDecimal.TWO;
        value = type.min() == null ? value : value.max(type.min());
        value = type.max() == null ? value : value.min(type.max());
        boolean wide = type.kind() == SchemaType.NumberKind.S64 || type.kind() == SchemaType.NumberKind.U64;
        return wide ? quote(value.toPlainString()) : value.toPlainString();
    }

    private static String quote(String text) {
        return '"' + new String(JsonStringEncoder.getInstance().quoteAsString(text)) + '"';
    }
}
