package dev.weir.server.openapi;

import static dev.weir.server.openapi.Nodes.closedObject;
import static dev.weir.server.openapi.Nodes.member;
import static dev.weir.server.openapi.Nodes.typed;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.weir.schema.SchemaType;
import java.math.BigInteger;
import java.util.List;

/** JSON Schema for the types that contain no other type. */
final class LeafSchemas {
    private final Components components;

    LeafSchemas(Components components) {
        this.components = components;
    }

    ObjectNode number(SchemaType.NumberType type) {
        return switch (type.kind()) {
            case S8 -> integer(type, "int32", Byte.MIN_VALUE, Byte.MAX_VALUE);
            case S16 -> integer(type, "int32", Short.MIN_VALUE, Short.MAX_VALUE);
            case S32 -> integer(type, "int32", Integer.MIN_VALUE, Integer.MAX_VALUE);
            case U8 -> integer(type, "int32", 0, 0xFF);
            case U16 -> integer(type, "int32", 0, 0xFFFF);
            case U32 -> integer(type, "int64", 0, 0xFFFF_FFFFL);
            case S64 -> wide(type, "int64", BigInteger.valueOf(Long.MIN_VALUE), BigInteger.valueOf(Long.MAX_VALUE));
            case U64 ->
                wide(type, "uint64", BigInteger.ZERO, BigInteger.TWO.pow(64).subtract(BigInteger.ONE));
            case F32 -> bounded(typed("number").put("format", "float"), type);
            case F64 -> bounded(typed("number").put("format", "double"), type);
        };
    }

    private static ObjectNode integer(SchemaType.NumberType type, String format, long min, long max) {
        return bounded(
                typed("integer").put("format", format).put("minimum", min).put("maximum", max), type);
    }

    private static ObjectNode bounded(ObjectNode schema, SchemaType.NumberType type) {
        if (type.min() != null) {
            schema.put("minimum", type.min());
        }
        if (type.max() != null) {
            schema.put("maximum", type.max());
        }
        return schema;
    }

    /** A 64-bit integer is a string, so only a pattern can bound it. */
    private ObjectNode wide(SchemaType.NumberType type, String format, BigInteger least, BigInteger greatest) {
        BigInteger min = type.min() == null ? least : type.min().toBigIntegerExact();
        BigInteger max = type.max() == null ? greatest : type.max().toBigIntegerExact();
        ObjectNode schema = typed("string")
                .put("format", format)
                .put("description", "An integer from " + min + " to " + max + ".")
                .put("pattern", Patterns.integers(min, max));
        return type.min() == null && type.max() == null
                ? components.defineCommon("schemas", type.kind().name(), schema)
                : schema;
    }

    private ObjectNode unbounded(SchemaType.NumberKind kind) {
        return number(new SchemaType.NumberType(kind, null, null));
    }

    ObjectNode duration() {
        return Nodes.soleMember("nanoseconds", unbounded(SchemaType.NumberKind.S64));
    }

    ObjectNode quantity(SchemaType.QuantityType type) {
        String description = "The amount is the mantissa divided by ten to the power of the scale."
                + (type.min() == null ? "" : " It is at least " + type.min().toPlainString() + ".")
                + (type.max() == null ? "" : " It is at most " + type.max().toPlainString() + ".");
        ObjectNode schema = closedObject().put("description", description);
        member(schema, "mantissa", unbounded(SchemaType.NumberKind.S64), true);
        member(schema, "scale", unbounded(SchemaType.NumberKind.S32), true);
        return member(schema, "unit", Nodes.enumOf(type.allowedSuffixes()), true);
    }

    static ObjectNode text(SchemaType.TextType type) {
        ObjectNode text = typed("string");
        if (type.minLength() != null) {
            text.put("minLength", type.minLength());
        }
        if (type.maxLength() != null) {
            text.put("maxLength", type.maxLength());
        }
        if (type.regex() != null) {
            text.put("pattern", type.regex());
        }
        return member(Nodes.soleMember("text", text), "language", label("A BCP 47 tag.", type.languages()), false);
    }

    static ObjectNode binary(SchemaType.BinaryType type) {
        ObjectNode bytes = typed("string").put("contentEncoding", "base64url").put("pattern", "^[A-Za-z0-9_-]*$");
        if (type.minBytes() != null) {
            bytes.put("minLength", base64Length(type.minBytes()));
        }
        if (type.maxBytes() != null) {
            bytes.put("maxLength", base64Length(type.maxBytes()));
        }
        return member(Nodes.soleMember("bytes", bytes), "mimeType", label("A MIME type.", type.mimeTypes()), false);
    }

    private static long base64Length(int bytes) {
        return Math.ceilDiv(4L * bytes, 3);
    }

    private static ObjectNode label(String description, List<String> allowed) {
        ObjectNode schema = typed("string").put("description", description);
        if (!allowed.isEmpty()) {
            schema.put("pattern", "^" + Patterns.anyIgnoringCase(allowed) + "$")
                    .set("examples", Nodes.strings(allowed));
        }
        return schema;
    }

    static ObjectNode path(SchemaType.PathType type) {
        String what = switch (type.kind()) {
            case FILE -> "a file";
            case DIRECTORY -> "a directory";
            case ANY -> "a file or directory";
        };
        String use = switch (type.direction()) {
            case INPUT -> "reads";
            case OUTPUT -> "writes";
            case IN_OUT -> "reads or writes";
        };
        return typed("string")
                .put("description", "The path of " + what + " that the agent " + use + ".")
                .put("pattern", "^[^\\x00]+$");
    }

    static ObjectNode url(SchemaType.UrlType type) {
        String scheme = type.allowedSchemes().isEmpty()
                ? "[A-Za-z][A-Za-z0-9+.-]*"
                : Patterns.anyIgnoringCase(type.allowedSchemes());
        String authority = type.allowedHosts().isEmpty()
                ? ""
                : "//(?:[^/?#@]*@)?" + Patterns.anyIgnoringCase(type.allowedHosts()) + "(?::[0-9]*)?(?:[/?#]|$)";
        return typed("string").put("format", "uri").put("pattern", "^" + scheme + ":" + authority);
    }
}
