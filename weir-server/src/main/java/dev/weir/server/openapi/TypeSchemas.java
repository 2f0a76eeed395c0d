package dev.weir.server.openapi;

import static dev.weir.server.openapi.Nodes.arrayOf;
import static dev.weir.server.openapi.Nodes.combined;
import static dev.weir.server.openapi.Nodes.member;
import static dev.weir.server.openapi.Nodes.soleMember;
import static dev.weir.server.openapi.Nodes.typed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.schema.Binding;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** JSON Schema for the plain encoding. Named types become components, which all agents of a document share. */
final class TypeSchemas {
    private final Components components;
    private final LeafSchemas leaves;
    private final Map<String, String> namesById = new HashMap<>();

    TypeSchemas(Components components) {
        this.components = components;
        this.leaves = new LeafSchemas(components);
    }

    ObjectNode of(Binding binding) {
        return of(binding.graph(), binding.graph().root());
    }

    /** A null type is the side of a result that carries nothing. */
    ObjectNode of(SchemaGraph graph, @Nullable SchemaType type) {
        return switch (type) {
            case null -> typed("null");
            case SchemaType.BoolType _ -> typed("boolean");
            case SchemaType.StringType _ -> typed("string");
            case SchemaType.CharType _ -> typed("string").put("minLength", 1).put("maxLength", 1);
            case SchemaType.UuidType _ -> typed("string").put("format", "uuid");
            case SchemaType.DatetimeType _ -> typed("string").put("format", "date-time");
            case SchemaType.DurationType _ -> leaves.duration();
            case SchemaType.NumberType number -> leaves.number(number);
            case SchemaType.QuantityType quantity -> leaves.quantity(quantity);
            case SchemaType.TextType text -> LeafSchemas.text(text);
            case SchemaType.BinaryType binary -> LeafSchemas.binary(binary);
            case SchemaType.PathType path -> LeafSchemas.path(path);
            case SchemaType.UrlType url -> LeafSchemas.url(url);
            case SchemaType.EnumType cases -> Nodes.enumOf(cases.cases());
            case SchemaType.FlagsType flags ->
                arrayOf(Nodes.enumOf(flags.flags())).put("uniqueItems", true);
            case SchemaType.RecordType record -> record(graph, record);
            case SchemaType.TupleType tuple -> tuple(graph, tuple.elements());
            case SchemaType.ListType list -> arrayOf(of(graph, list.element()));
            case SchemaType.FixedListType list -> sized(arrayOf(of(graph, list.element())), list.length());
            case SchemaType.MapType map ->
                arrayOf(tuple(graph, List.of(map.key(), map.value())))
                        .put("description", "Pairs of a key and a value, with no key twice.");
            case SchemaType.VariantType variant -> variant(graph, variant);
            case SchemaType.UnionType union -> union(graph, union);
            case SchemaType.OptionType option -> Nodes.anyOf(List.of(of(graph, innermost(option)), none(option)));
            case SchemaType.ResultType result ->
                combined(
                        "oneOf",
                        List.of(soleMember("ok", of(graph, result.ok())), soleMember("err", of(graph, result.err()))));
            case SchemaType.Ref ref -> named(graph, ref);
            case SchemaType.StreamType _ -> throw new IllegalArgumentException("A stream is a slot and never a value");
        };
    }

    private ObjectNode named(SchemaGraph graph, SchemaType.Ref ref) {
        String known = namesById.get(ref.id());
        if (known != null) {
            return Components.ref("schemas", known);
        }
        SchemaGraph.Def def = graph.defs().stream()
                .filter(candidate -> candidate.id().equals(ref.id()))
                .findFirst()
                .orElseThrow();
        String name = components.claim(def.name());
        // The name is known before the body is written, which ends the recursion of a type that contains itself.
        namesById.put(def.id(), name);
        return components.define(
                "schemas", name, Nodes.object().put("title", def.name()).setAll(of(graph, def.body())));
    }

    private ObjectNode record(SchemaGraph graph, SchemaType.RecordType record) {
        ObjectNode schema = Nodes.closedObject();
        for (SchemaType.Field field : record.fields()) {
            member(schema, field.name(), of(graph, field.type()), !(field.type() instanceof SchemaType.OptionType));
        }
        return schema;
    }

    private ObjectNode tuple(SchemaGraph graph, List<SchemaType> elements) {
        ObjectNode schema = typed("array");
        elements.forEach(element -> schema.withArrayProperty("prefixItems").add(of(graph, element)));
        return sized(schema, elements.size());
    }

    private static ObjectNode sized(ObjectNode array, int length) {
        return array.put("minItems", length).put("maxItems", length);
    }

    private ObjectNode variant(SchemaGraph graph, SchemaType.VariantType variant) {
        return combined(
                "oneOf",
                variant.cases().stream()
                        .map(one -> one.payload() == null
                                ? Nodes.enumOf(List.of(one.name()))
                                : soleMember(one.name(), of(graph, one.payload())))
                        .toList());
    }

    private ObjectNode union(SchemaGraph graph, SchemaType.UnionType union) {
        List<ObjectNode> rules = new ArrayList<>();
        List<ObjectNode> branches = new ArrayList<>();
        for (SchemaType.Branch branch : union.branches()) {
            ObjectNode rule = rule(branch.discriminator());
            rules.add(rule);
            branches.add(combined("allOf", List.of(of(graph, branch.body()), rule))
                    .put("title", branch.tag()));
        }
        // A value that meets two rules is refused even if it fits the body of only one.
        return combined("oneOf", branches).setAll(combined("allOf", List.of(combined("oneOf", rules))));
    }

    private static ObjectNode rule(SchemaType.Discriminator rule) {
        String operand = rule.operand();
        return switch (rule.rule()) {
            case PREFIX -> typed("string").put("pattern", "^" + Patterns.literal(operand));
            case SUFFIX -> typed("string").put("pattern", Patterns.literal(operand) + "$");
            case CONTAINS -> typed("string").put("pattern", Patterns.literal(operand));
            case REGEX -> typed("string").put("pattern", operand);
            case FIELD_ABSENT -> member(typed("object"), operand, typed("null"), false);
            case FIELD_EQUALS -> {
                ObjectNode value = rule.literal() == null
                        ? Nodes.object().set("not", typed("null"))
                        : Nodes.enumOf(List.of(rule.literal()));
                yield member(typed("object"), operand, value, true);
            }
        };
    }

    /** Returns the type inside any number of options. */
    static SchemaType innermost(SchemaType type) {
        return type instanceof SchemaType.OptionType option ? innermost(option.inner()) : type;
    }

    /** An absent value is null, inside one {@code $some} for each present option around it. */
    private static ObjectNode none(SchemaType.OptionType option) {
        return option.inner() instanceof SchemaType.OptionType inner
                ? Nodes.anyOf(List.of(typed("null"), soleMember("$some", none(inner))))
                : typed("null");
    }
}
