package dev.weir.schema;

import java.util.EnumSet;
import java.util.Set;
import java.util.stream.Stream;

/** One constant of an enum, or with {@link Kind#FLAGS} an {@link EnumSet} of them. */
final class EnumShape extends Shape {
    final Names names;
    private final JavaType type;
    private final Class<?> enumClass;
    private final Object[] constants;

    EnumShape(Kind kind, JavaType type, Class<?> enumClass) {
        super(kind, type.raw());
        this.type = type;
        this.enumClass = enumClass;
        this.constants = enumClass.getEnumConstants();
        this.names = new Names(
                kind == Kind.FLAGS ? "flag" : "case",
                Stream.of(constants)
                        .map(constant -> ((Enum<?>) constant).name())
                        .toList());
    }

    Object parse(String name) {
        return constants[names.positionOf(name)];
    }

    /** Returns the position of a constant of this enum. */
    @SuppressWarnings("EnumOrdinal") // The schema numbers cases in the order of their declaration.
    int positionOf(Object constant) {
        if (!enumClass.isInstance(constant)) {
            throw new InvalidValueException("expected " + enumClass.getTypeName() + ", found "
                    + constant.getClass().getTypeName());
        }
        return ((Enum<?>) constant).ordinal();
    }

    @SuppressWarnings({"unchecked", "rawtypes"}) // The class is an enum, and only its constants are added.
    Set<Object> noFlags() {
        return EnumSet.noneOf((Class) enumClass);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return graph.define(
                type,
                () -> kind == Kind.FLAGS ? new SchemaType.FlagsType(names.all) : new SchemaType.EnumType(names.all));
    }
}
