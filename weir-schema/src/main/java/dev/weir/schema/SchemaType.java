package dev.weir.schema;

import dev.weir.api.Restrict;
import java.math.BigDecimal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A type as every language sees it. Named types sit in a {@link SchemaGraph} and are reached through {@link Ref}. */
public sealed interface SchemaType {
    record BoolType() implements SchemaType {}

    record StringType() implements SchemaType {}

    record CharType() implements SchemaType {}

    record UuidType() implements SchemaType {}

    record DatetimeType() implements SchemaType {}

    record DurationType() implements SchemaType {}

    /** A number of any width. The bounds are inclusive, and null where only the width bounds it. */
    record NumberType(
            NumberKind kind,
            @Nullable BigDecimal min,
            @Nullable BigDecimal max) implements SchemaType {}

    enum NumberKind {
        S8,
        S16,
        S32,
        S64,
        U8,
        U16,
        U32,
        U64,
        F32,
        F64
    }

    record RecordType(List<Field> fields) implements SchemaType {
        public RecordType {
            fields = List.copyOf(fields);
        }
    }

    record Field(String name, SchemaType type) {}

    /** Values by position. The empty tuple is the unit type. */
    record TupleType(List<SchemaType> elements) implements SchemaType {
        public TupleType {
            elements = List.copyOf(elements);
        }
    }

    record ListType(SchemaType element) implements SchemaType {}

    record FixedListType(SchemaType element, int length) implements SchemaType {}

    record MapType(SchemaType key, SchemaType value) implements SchemaType {}

    record EnumType(List<String> cases) implements SchemaType {
        public EnumType {
            cases = List.copyOf(cases);
        }
    }

    record FlagsType(List<String> flags) implements SchemaType {
        public FlagsType {
            flags = List.copyOf(flags);
        }
    }

    record VariantType(List<Case> cases) implements SchemaType {
        public VariantType {
            cases = List.copyOf(cases);
        }
    }

    record Case(String name, @Nullable SchemaType payload) {}

    record UnionType(List<Branch> branches) implements SchemaType {
        public UnionType {
            branches = List.copyOf(branches);
        }
    }

    record Branch(String tag, SchemaType body, Discriminator discriminator) {}

    /**
     * How a union's branch is recognised in plain JSON.
     *
     * @param operand the text or pattern of a rule for strings, or the member's name in a rule for objects
     * @param literal the string that a {@code FIELD_EQUALS} member must be, or null if any value will do
     */
    record Discriminator(
            Rule rule, String operand, @Nullable String literal) {
        public enum Rule {
            PREFIX,
            SUFFIX,
            CONTAINS,
            REGEX,
            FIELD_EQUALS,
            FIELD_ABSENT
        }
    }

    record OptionType(SchemaType inner) implements SchemaType {}

    /** A side is null when it carries nothing. */
    record ResultType(@Nullable SchemaType ok, @Nullable SchemaType err) implements SchemaType {}

    /** Lengths count code points. An empty list or a null restricts nothing. */
    record TextType(
            List<String> languages,
            @Nullable Integer minLength,
            @Nullable Integer maxLength,
            @Nullable String regex) implements SchemaType {
        public TextType {
            languages = List.copyOf(languages);
        }
    }

    /** An empty list or a null restricts nothing. */
    record BinaryType(
            List<String> mimeTypes,
            @Nullable Integer minBytes,
            @Nullable Integer maxBytes) implements SchemaType {
        public BinaryType {
            mimeTypes = List.copyOf(mimeTypes);
        }
    }

    record PathType(Restrict.Paths.Direction direction, Restrict.Paths.Kind kind) implements SchemaType {}

    /** An empty list restricts nothing. */
    record UrlType(List<String> allowedSchemes, List<String> allowedHosts) implements SchemaType {
        public UrlType {
            allowedSchemes = List.copyOf(allowedSchemes);
            allowedHosts = List.copyOf(allowedHosts);
        }
    }

    /** The suffixes are every unit allowed, the base unit included. The bounds are inclusive, in the base unit. */
    record QuantityType(
            String baseUnit,
            List<String> allowedSuffixes,
            @Nullable BigDecimal min,
            @Nullable BigDecimal max) implements SchemaType {
        public QuantityType {
            allowedSuffixes = List.copyOf(allowedSuffixes);
        }
    }

    record StreamType(SchemaType inner) implements SchemaType {}

    record Ref(String id) implements SchemaType {}
}
