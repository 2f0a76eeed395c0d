package dev.weir.schema;

import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/** Reads the values of path variables, query parameters and headers: plain JSON's scalars, without their quotes. */
public final class PlainText {
    private PlainText() {}

    /** Tells whether the type is a boolean, a number, an enum, or anything else that JSON carries as one string. */
    public static boolean isScalar(Binding binding) {
        return isScalar(binding.shape);
    }

    /** Tells whether the type is a scalar, or an option or list of one. */
    public static boolean isScalarOrOptionOrList(Binding binding) {
        Shape shape = binding.shape;
        return isScalar(shape)
                || (shape instanceof OptionShape option && isScalar(option.inner))
                || (shape instanceof ListShape list && isScalar(list.element));
    }

    /**
     * Reads a scalar from exactly one value, an option from at most one, or a list from any number.
     *
     * @throws InvalidValueException if there are too few or too many, or one does not fit the type
     */
    public static Object parse(Binding binding, List<String> values) {
        if (binding.shape instanceof ListShape list) {
            List<Object> elements = new ArrayList<>();
            for (String value : values) {
                try {
                    elements.add(parseScalar(list.element, value));
                } catch (InvalidValueException e) {
                    throw e.inElement(elements.size());
                }
            }
            return list.create(elements);
        }
        if (values.size() > 1) {
            throw new InvalidValueException("expected one value, found " + values.size() + "; give it once");
        }
        if (binding.shape instanceof OptionShape option) {
            return values.isEmpty() ? Optional.empty() : Optional.of(parseScalar(option.inner, values.get(0)));
        }
        if (values.isEmpty()) {
            throw new InvalidValueException("the value is missing; give it");
        }
        return parseScalar(binding.shape, values.get(0));
    }

    private static boolean isScalar(Shape shape) {
        return switch (shape.kind) {
            case BOOL, INTEGER, FLOAT, STRING, ENUM -> true;
            default -> false;
        };
    }

    private static Object parseScalar(Shape shape, String text) {
        return switch (shape.kind) {
            case BOOL -> parseBool(text);
            case INTEGER -> ((IntegerShape) shape).parse(text);
            case FLOAT -> ((FloatShape) shape).parse(text);
            case STRING -> ((StringShape) shape).parse(text);
            case ENUM -> ((EnumShape) shape).parse(text);
            default ->
                throw new InvalidValueException(
                        shape.javaClass.getSimpleName() + " has no form as text; send it in a JSON body");
        };
    }

    private static boolean parseBool(String text) {
        if (!text.equals("true") && !text.equals("false")) {
            throw new InvalidValueException("expected true or false");
        }
        return text.equals("true");
    }
}
