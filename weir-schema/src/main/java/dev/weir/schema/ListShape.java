package dev.weir.schema;

import java.lang.reflect.Array;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A list or fixed list, held in a {@link List} or an array. */
final class ListShape extends Shape {
    final Shape element;
    private final @Nullable Integer fixedLength;

    ListShape(Class<?> javaClass, Shape element, @Nullable Integer fixedLength) {
        super(Kind.LIST, javaClass);
        this.element = element;
        this.fixedLength = fixedLength;
    }

    Object create(List<Object> elements) {
        checkSize(elements.size());
        if (!javaClass.isArray()) {
            return elements;
        }
        Object array = Array.newInstance(javaClass.getComponentType(), elements.size());
        for (int i = 0; i < elements.size(); i++) {
            Array.set(array, i, elements.get(i));
        }
        return array;
    }

    List<?> elements(Object value) {
        if (value instanceof List<?> list) {
            checkSize(list.size());
            return list;
        }
        Object[] boxed = new Object[checkSize(Array.getLength(value))];
        Arrays.setAll(boxed, i -> Array.get(value, i));
        return Arrays.asList(boxed);
    }

    private int checkSize(int size) {
        Limits.checkElements(size);
        if (fixedLength != null && size != fixedLength) {
            throw new InvalidValueException("expected exactly " + fixedLength + " elements, found " + size);
        }
        return size;
    }

    @Override
    List<Shape> parts() {
        return List.of(element);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        SchemaType inner = element.describe(graph);
        return fixedLength == null ? new SchemaType.ListType(inner) : new SchemaType.FixedListType(inner, fixedLength);
    }
}
