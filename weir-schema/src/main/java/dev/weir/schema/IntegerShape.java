package dev.weir.schema;

import dev.weir.api.UByte;
import dev.weir.api.UInt;
import dev.weir.api.ULong;
import dev.weir.api.UShort;
import java.util.regex.Pattern;

/** The eight integer types. Each travels as a {@code long}, which for {@code u64} holds the unsigned bits. */
final class IntegerShape extends Shape {
    /** One integer type, before any restriction. */
    enum Width {
        S8(Byte.class, Byte.MIN_VALUE, Byte.MAX_VALUE),
        S16(Short.class, Short.MIN_VALUE, Short.MAX_VALUE),
        S32(Integer.class, Integer.MIN_VALUE, Integer.MAX_VALUE),
        S64(Long.class, Long.MIN_VALUE, Long.MAX_VALUE),
        U8(UByte.class, 0, 0xFF),
        U16(UShort.class, 0, 0xFFFF),
        U32(UInt.class, 0, 0xFFFF_FFFFL),
        U64(ULong.class, 0, -1);

        final Class<?> javaClass;
        private final long min;
        private final long max;

        Width(Class<?> javaClass, long min, long max) {
            this.javaClass = javaClass;
            this.min = min;
            this.max = max;
        }

        boolean holds(long number) {
            return number >= min && (this == U64 || number <= max);
        }
    }

    static final IntegerShape S32 = new IntegerShape(Width.S32, Bounds.NONE);
    static final IntegerShape S64 = new IntegerShape(Width.S64, Bounds.NONE);

    private static final Pattern CANONICAL = Pattern.compile("0|-?[1-9][0-9]{0,19}");

    final Width width;
    private final Bounds bounds;
    private final long min;
    private final long max;

    IntegerShape(Width width, Bounds bounds) {
        super(Kind.INTEGER, width.javaClass);
        this.width = width;
        this.bounds = bounds;
        this.min = bounds.min() == null ? width.min : bounds.min().longValueExact();
        this.max = bounds.max() == null ? width.max : bounds.max().longValueExact();
    }

    /** Tells whether JSON carries the value as a string, because many readers round numbers past 2^53. */
    boolean isWide() {
        return width == Width.S64 || width == Width.U64;
    }

    boolean isRestricted() {
        return !bounds.equals(Bounds.NONE);
    }

    Object box(long number) {
        check(number);
        return switch (width) {
            case S8 -> Byte.valueOf((byte) number);
            case S16 -> Short.valueOf((short) number);
            case S32 -> Integer.valueOf((int) number);
            case S64 -> Long.valueOf(number);
            case U8 -> UByte.of((int) number);
            case U16 -> new UShort((int) number);
            case U32 -> new UInt(number);
            case U64 -> new ULong(number);
        };
    }

    long unbox(Object value) {
        return check(
                switch (width) {
                    case S8, S16, S32, S64 -> ((Number) value).longValue();
                    case U8 -> ((UByte) value).value();
                    case U16 -> ((UShort) value).value();
                    case U32 -> ((UInt) value).value();
                    case U64 -> ((ULong) value).bits();
                });
    }

    Object parse(String digits) {
        if (!CANONICAL.matcher(digits).matches()) {
            throw new InvalidValueException(
                    "expected " + expected() + ", in plain digits with no plus sign or leading zero");
        }
        try {
            return box(width == Width.U64 ? Long.parseUnsignedLong(digits) : Long.parseLong(digits));
        } catch (NumberFormatException e) {
            throw outOfRange();
        }
    }

    String format(Object value) {
        return digits(unbox(value));
    }

    String expected() {
        return "an integer from " + digits(min) + " to " + digits(max);
    }

    InvalidValueException outOfRange() {
        return new InvalidValueException("out of range; use " + expected());
    }

    private long check(long number) {
        boolean inside = width == Width.U64
                ? Long.compareUnsigned(number, min) >= 0 && Long.compareUnsigned(number, max) <= 0
                : number >= min && number <= max;
        if (!inside) {
            throw outOfRange();
        }
        return number;
    }

    private String digits(long number) {
        return width == Width.U64 ? Long.toUnsignedString(number) : Long.toString(number);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.NumberType(SchemaType.NumberKind.valueOf(width.name()), bounds.min(), bounds.max());
    }
}
