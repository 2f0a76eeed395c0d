package dev.weir.schema.tagged;

import com.fasterxml.jackson.core.JsonToken;
import dev.weir.schema.PlainJson;
import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Transcodes one plain value to canonical tagged JSON, whose members are in code-point order. */
final class FromPlain {
    private static final List<String> TEXT = List.of("text", "language");
    private static final List<String> SIDES = List.of("ok", "err");
    private static final String SOME = "$some";
    private static final List<String> BYTE_DIGITS =
            IntStream.range(0, 256).mapToObj(Integer::toString).toList();

    private final SchemaGraph graph;
    private final JsonOutput out;
    private final @Nullable StreamExport streams;
    private final boolean skipsUnknown;
    private final Walk walk;
    private final Leaves leaves;
    private final Branches branches = new Branches();

    FromPlain(SchemaGraph graph, JsonOutput out, @Nullable StreamExport streams, boolean skipsUnknown) {
        this.skipsUnknown = skipsUnknown;
        this.graph = graph;
        this.out = out;
        this.streams = streams;
        this.walk = new Walk(graph);
        this.leaves = new Leaves(walk, out);
    }

    byte[] run(JsonInput in) {
        walk.run(() -> {
            node(in, graph.root());
            in.end();
        });
        return out.finish();
    }

    private void child(JsonInput in, SchemaType type, Object step) {
        walk.push(step);
        node(in, type);
        walk.pop();
    }

    private void node(JsonInput in, SchemaType declared) {
        SchemaType type = walk.enter(declared);
        Kind kind = Kind.of(type);
        out.raw("{\"kind\":\"").raw(kind.wireName).raw("\",\"value\":");
        switch (kind) {
            case BOOL -> leaves.bool(in);
            case S8, S16, S32, U8, U16, U32 -> leaves.integer(in, kind);
            case S64, U64 -> leaves.wideInteger(in, kind);
            case F32, F64 -> leaves.floating(in, kind, false);
            case CHAR -> leaves.character(in);
            case STRING -> leaves.string(in.string());
            case UUID -> leaves.uuid(in.string().toLowerCase(Locale.ROOT));
            case TEXT -> text(in);
            case BINARY -> binary(in);
            case PATH, URL -> soleString(kind.wireName, in.string());
            case DATETIME -> soleString("value", PlainJson.canonicalDatetime(in.string()));
            case DURATION -> leaves.duration(in);
            case QUANTITY -> leaves.quantity(in);
            case RECORD -> fields(in, ((SchemaType.RecordType) type).fields());
            case TUPLE, LIST, FIXED_LIST -> elements(in, type);
            case MAP -> entries(in, (SchemaType.MapType) type);
            case ENUM -> enumCase(in, ((SchemaType.EnumType) type).cases());
            case FLAGS -> flags(in, ((SchemaType.FlagsType) type).flags());
            case VARIANT -> variant(in, ((SchemaType.VariantType) type).cases());
            case OPTION -> option(in, ((SchemaType.OptionType) type).inner());
            case RESULT -> result(in, (SchemaType.ResultType) type);
            case UNION -> union(in, (SchemaType.UnionType) type);
            case STREAM -> stream(in, ((SchemaType.StreamType) type).inner());
            case REF -> throw new IllegalArgumentException("A definition of this graph is only a reference");
        }
        out.raw("}");
        walk.leave();
    }

    private void soleString(String name, String text) {
        out.raw("{").member(name);
        leaves.string(text);
        out.raw("}");
    }

    private void text(JsonInput in) {
        Members members = new Members(in, TEXT);
        String text = members.get("text").string();
        String language = members.optionalString("language");
        members.end();
        out.raw("{");
        if (language != null) {
            out.member("language");
            leaves.string(language);
        }
        out.member("text");
        leaves.string(text);
        out.raw("}");
    }

    private void binary(JsonInput in) {
        Members members = new Members(in, PlainBinary.MEMBERS);
        byte[] bytes = PlainBinary.readBytes(members.get("bytes"));
        String mimeType = members.optionalString("mimeType");
        members.end();
        walk.charge(bytes.length);
        out.raw("{\"bytes\":[");
        for (byte each : bytes) {
            out.comma().raw(BYTE_DIGITS.get(each & 0xFF));
        }
        out.raw("]");
        if (mimeType != null) {
            out.member("mimeType");
            leaves.string(Canonical.bareMimeType(mimeType));
        }
        out.raw("}");
    }

    private void fields(JsonInput in, List<SchemaType.Field> fields) {
        String[] names = new String[fields.size()];
        Arrays.setAll(names, i -> fields.get(i).name());
        Members members = new Members(in, Arrays.asList(names), skipsUnknown);
        walk.charge(4);
        out.raw("{\"fields\":[");
        for (SchemaType.Field field : fields) {
            JsonInput value = members.find(field.name());
            out.comma();
            if (value != null) {
                child(value, field.type(), field.name());
            } else if (walk.isOption(field.type())) {
                walk.enter(field.type());
                out.raw("{\"kind\":\"option\",\"value\":{\"inner\":null}}");
                walk.leave();
            } else {
                throw members.missing(field.name());
            }
        }
        members.end();
        out.raw("]}");
    }

    private void elements(JsonInput in, SchemaType type) {
        in.require(JsonToken.START_ARRAY, "an array");
        int arity = Leaves.arity(type);
        walk.charge(4);
        out.raw("{\"elements\":[");
        for (int i = 0; Leaves.nextOf(in, i, arity, "elements"); i++) {
            out.comma();
            child(in, Leaves.element(type, i), i);
        }
        out.raw("]}");
    }

    private void entries(JsonInput in, SchemaType.MapType map) {
        in.require(JsonToken.START_ARRAY, "an array of [key, value] pairs");
        walk.charge(4);
        out.raw("{\"entries\":[");
        for (int i = 0; in.nextElement(i); i++) {
            walk.push(i);
            in.require(JsonToken.START_ARRAY, "a [key, value] pair");
            out.comma().raw("[");
            for (int side = 0; Leaves.nextOf(in, side, 2, "elements"); side++) {
                out.comma();
                child(in, side == 0 ? map.key() : map.value(), side == 0 ? "key" : "value");
            }
            out.raw("]");
            walk.pop();
        }
        out.raw("]}");
    }

    private int beginCase(String name, List<String> cases) {
        int position = Leaves.positionOf("case", name, cases);
        walk.charge(4);
        out.raw("{\"case\":").number(position);
        return position;
    }

    private void enumCase(JsonInput in, List<String> cases) {
        in.require(JsonToken.VALUE_STRING, "the name of a case");
        beginCase(in.text(), cases);
        out.raw("}");
    }

    private void flags(JsonInput in, List<String> flags) {
        in.require(JsonToken.START_ARRAY, "an array of flag names");
        boolean[] bits = new boolean[flags.size()];
        while (in.next() != JsonToken.END_ARRAY) {
            int position = Leaves.positionOf("flag", in.string(), flags);
            if (bits[position]) {
                throw TaggedException.invalid("the flag " + flags.get(position) + " is given twice; keep one");
            }
            bits[position] = true;
        }
        walk.charge(4L + bits.length);
        out.raw("{\"bits\":[");
        for (boolean bit : bits) {
            out.comma().bool(bit);
        }
        out.raw("]}");
    }

    private void variant(JsonInput in, List<SchemaType.Case> cases) {
        boolean bare = in.isAt(JsonToken.VALUE_STRING);
        String name = bare ? in.text() : beginSoleMember(in, "\"Case\" or {\"Case\":value}");
        SchemaType type = cases.get(beginCase(
                        name, cases.stream().map(SchemaType.Case::name).toList()))
                .payload();
        if (bare != (type == null)) {
            throw TaggedException.invalid(
                    bare
                            ? name + " carries a value; write {\"" + name + "\":value}"
                            : name + " carries no value; write \"" + name + "\"");
        }
        if (type != null) {
            out.raw(",\"payload\":");
            child(in, type, name);
            endSoleMember(in);
        }
        out.raw("}");
    }

    private void option(JsonInput in, SchemaType type) {
        out.raw("{\"inner\":");
        if (in.isAt(JsonToken.VALUE_NULL)) {
            out.raw("null");
        } else if (walk.isOption(type) && isAtSome(in)) {
            beginSoleMember(in, SOME);
            if (!isAtSome(in)) {
                in.require(JsonToken.VALUE_NULL, "null, since any other value is written without " + SOME);
            }
            child(in, type, "some");
            endSoleMember(in);
        } else {
            child(in, type, "some");
        }
        out.raw("}");
    }

    private static boolean isAtSome(JsonInput in) {
        if (!in.isAt(JsonToken.START_OBJECT)) {
            return false;
        }
        try (JsonInput ahead = in.lookAhead()) {
            return ahead.next() == JsonToken.FIELD_NAME && ahead.text().equals(SOME);
        }
    }

    private void result(JsonInput in, SchemaType.ResultType result) {
        String tag = beginSoleMember(in, "{\"ok\":value} or {\"err\":value}");
        SchemaType type = Leaves.positionOf("side", tag, SIDES) == 0 ? result.ok() : result.err();
        out.raw("{\"tag\":").string(walk.charged(tag)).raw(",\"value\":");
        if (type == null) {
            in.require(JsonToken.VALUE_NULL, "null");
            out.raw("null");
        } else {
            child(in, type, tag);
        }
        endSoleMember(in);
        out.raw("}");
    }

    /** Returns the name of an object's first member, and moves to its value. */
    private static String beginSoleMember(JsonInput in, String expected) {
        in.require(JsonToken.START_OBJECT, expected);
        in.next();
        in.require(JsonToken.FIELD_NAME, expected);
        String name = in.text();
        in.next();
        return name;
    }

    private static void endSoleMember(JsonInput in) {
        in.next();
        in.require(JsonToken.END_OBJECT, "an object with one member");
    }

    private void union(JsonInput in, SchemaType.UnionType union) {
        if (!in.isAt(JsonToken.VALUE_STRING)) {
            in.require(JsonToken.START_OBJECT, "an object or a string");
        }
        SchemaType.Branch branch;
        try (JsonInput ahead = in.lookAhead()) {
            branch = branches.select(union, ahead);
        }
        out.raw("{\"body\":");
        child(in, branch.body(), branch.tag());
        out.raw(",\"tag\":").string(walk.charged(branch.tag())).raw("}");
    }

    private void stream(JsonInput in, SchemaType element) {
        if (streams == null) {
            throw Leaves.misplacedStream();
        }
        Members members = new Members(in, List.of("$stream"));
        int number = (int) members.get("$stream").integer(0, Integer.MAX_VALUE);
        members.end();
        StreamLeaf leaf = walk.charged(streams.leaf(number, graph.rootedAt(element), walk.path()));
        if (leaf instanceof StreamLeaf.Token token) {
            out.raw("{\"streamToken\":").string(token.token());
        } else {
            out.raw("{\"provisionalRef\":")
                    .string(((StreamLeaf.Provisional) leaf).ref().toString());
        }
        out.raw("}");
    }
}
