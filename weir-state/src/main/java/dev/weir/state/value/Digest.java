package dev.weir.state.value;

import static java.util.Objects.requireNonNull;

import dev.weir.api.Binary;
import dev.weir.api.UByte;
import dev.weir.state.value.DataShape.Kind;
import java.io.File;
import java.lang.reflect.Array;
import java.lang.reflect.Field;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.function.IntToLongFunction;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Hashes data. Journals hold the results, so every number and rule here is part of the stored format.
 *
 * <p>Each value has a budget, which it shares equally among its parts. So how much of a part counts does not depend on
 * the order in which a set yields it, and cycles come to an end.
 */
final class Digest {
    private static final int BUDGET = 1 << 18;
    private static final int DEPTH_MAX = 48;
    private static final int CAPTURES_MAX = 1024;

    /** How many characters or elements of a primitive array count as one value. */
    private static final int PRIMITIVES_PER_VALUE = 16;

    private static final long NOTHING = 1;
    private static final long NUMBER = 2;
    private static final long PRIMITIVES = 3;
    private static final long SEQUENCE = 4;
    private static final long UNORDERED = 5;

    private final Predicate<Object> skipped;
    private int depth;

    Digest(Predicate<Object> skipped) {
        this.skipped = skipped;
    }

    long ofFunction(Object function) {
        boolean isOrdinary = DataShape.of(function.getClass()).kind() == Kind.PASSED_OVER && !skipped.test(function);
        return ofCaptures(
                isOrdinary ? read(DataShape.capturesOf(function.getClass()), function) : List.of(function), BUDGET);
    }

    /**
     * Nested functions give way to what they captured. A null leaves no trace, like an object that is passed over, since
     * a client that only effects create is null in a replay.
     */
    private long ofCaptures(List<? extends @Nullable Object> captures, int budget) {
        List<Object> data = new ArrayList<>();
        Deque<Iterator<? extends @Nullable Object>> open = new ArrayDeque<>();
        open.push(captures.iterator());
        int visitsMax = Math.min(budget, CAPTURES_MAX);
        for (int visits = 0; visits < visitsMax && !open.isEmpty(); ) {
            if (!open.element().hasNext()) {
                open.pop();
                continue;
            }
            visits++;
            Object value = open.element().next();
            if (value != null && !skipped.test(value)) {
                DataShape shape = DataShape.of(value.getClass());
                if (shape.kind() == Kind.FUNCTION) {
                    open.push(read(shape.fields(), value).iterator());
                } else if (shape.kind() != Kind.PASSED_OVER) {
                    data.add(value);
                }
            }
        }
        return data.isEmpty() ? NOTHING : ofSequence(data, budget);
    }

    private long of(@Nullable Object value, int budget) {
        if (value == null || depth == DEPTH_MAX || skipped.test(value)) {
            return NOTHING;
        }
        DataShape shape = DataShape.of(value.getClass());
        depth++;
        long digest = switch (shape.kind()) {
            case PASSED_OVER -> NOTHING;
            case SIMPLE -> ofSimple(value, budget);
            // Half, because the walk through nested functions is work too.
            case FUNCTION -> ofCaptures(read(shape.fields(), value), budget / 2);
            case RECORD -> mix(ofText(shape.name(), BUDGET), ofSequence(read(shape.fields(), value), budget));
            case SEQUENCE -> ofSequence(elementsOf(value, budget), budget);
            case UNORDERED ->
                ofUnordered(value instanceof Map<?, ?> map ? map.entrySet() : elementsOf(value, budget), budget);
            case SCALA_PRODUCT -> ofScalaProduct(value, budget);
        };
        depth--;
        return digest;
    }

    private long ofSimple(Object value, int budget) {
        return switch (value) {
            case CharSequence text -> ofText(text, budget);
            case Enum<?> constant -> ofText(constant.name(), budget);
            case BigInteger number -> ofSimple(number.toByteArray(), budget);
            case BigDecimal number -> mix(ofSimple(number.unscaledValue(), budget), number.scale());
            case Boolean _, Character _, Byte _, Short _, Integer _, Long _, Float _, Double _ ->
                mix(NUMBER, bitsOf(value));
            case UByte number -> mix(NUMBER, number.value());
            case Optional<?> optional -> ofSequence(optional.stream().toList(), budget);
            case OptionalInt optional -> ofSequence(optional.stream().boxed().toList(), budget);
            case OptionalLong optional -> ofSequence(optional.stream().boxed().toList(), budget);
            case OptionalDouble optional -> ofSequence(optional.stream().boxed().toList(), budget);
            case Map.Entry<?, ?> entry -> ofSequence(Arrays.asList(entry.getKey(), entry.getValue()), budget);
            case Path path -> ofText(path.toString().replace(File.separatorChar, '/'), budget);
            case Binary binary -> {
                ByteBuffer bytes = binary.asByteBuffer();
                yield mix(ofPrimitives(binary.size(), bytes::get, budget), ofSimple(binary.mimeType(), budget));
            }
            case Object[] array -> ofSequence(Arrays.asList(array), budget);
            case byte[] bytes -> ofPrimitives(bytes.length, i -> bytes[i], budget);
            default ->
                value.getClass().isArray()
                        ? ofPrimitives(Array.getLength(value), i -> bitsOf(Array.get(value, i)), budget)
                        : ofText(value.toString(), budget);
        };
    }

    private long ofSequence(Collection<? extends @Nullable Object> elements, int budget) {
        int count = Math.min(elements.size(), budget);
        long digest = mix(SEQUENCE, elements.size());
        Iterator<? extends @Nullable Object> each = elements.iterator();
        for (int i = 0; i < count; i++) {
            digest = mix(digest, of(each.next(), (budget - 1) / count));
        }
        return digest;
    }

    /** No part of a set is the same part in every JVM, so of one that is too large only the size counts. */
    private long ofUnordered(Collection<? extends @Nullable Object> elements, int budget) {
        int count = elements.size();
        long sum = 0;
        if (count <= budget) {
            for (Object element : elements) {
                sum += of(element, (budget - 1) / count);
            }
        }
        return mix(mix(UNORDERED, count), sum);
    }

    private long ofScalaProduct(Object value, int budget) {
        Class<?> product = requireNonNull(KnownTypes.supertype(value.getClass(), "scala.Product"));
        try {
            List<@Nullable Object> elements = new ArrayList<>();
            int arity = (Integer) product.getMethod("productArity").invoke(value);
            for (int i = 0; i < arity; i++) {
                elements.add(product.getMethod("productElement", int.class).invoke(value, i));
            }
            String name = (String) product.getMethod("productPrefix").invoke(value);
            return mix(ofText(name, BUDGET), ofSequence(elements, budget));
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("Cannot read a " + value.getClass().getName(), e);
        }
    }

    /** Counting a Scala collection may take as long as reading it, so it is cut just past the budget. */
    private static Collection<? extends @Nullable Object> elementsOf(Object collection, int budget) {
        if (collection instanceof Collection<?> ofJdk) {
            return ofJdk;
        }
        List<@Nullable Object> elements = new ArrayList<>();
        Layout.of(collection.getClass()).allParts(collection, each -> elements.add(each) && elements.size() <= budget);
        return elements;
    }

    private static List<@Nullable Object> read(List<Field> fields, Object owner) {
        List<@Nullable Object> values = new ArrayList<>(fields.size());
        for (Field field : fields) {
            values.add(Layout.read(field, owner));
        }
        return values;
    }

    private static long ofText(CharSequence text, int budget) {
        return ofPrimitives(text.length(), text::charAt, budget);
    }

    /** Of what is too long, the start and the end count. */
    private static long ofPrimitives(int length, IntToLongFunction element, int budget) {
        int count = Math.min(length, (budget + 1) * PRIMITIVES_PER_VALUE);
        long digest = mix(PRIMITIVES, length);
        for (int i = 0; i < count; i++) {
            digest = mix(digest, element.applyAsLong(i < count / 2 ? i : length - count + i));
        }
        return digest;
    }

    private static long bitsOf(Object primitive) {
        return switch (primitive) {
            case Boolean flag -> flag ? 1 : 0;
            case Character character -> character;
            case Float _, Double _ -> Double.doubleToLongBits(((Number) primitive).doubleValue());
            default -> ((Number) primitive).longValue();
        };
    }

    /** The constants are those of SplitMix64. */
    private static long mix(long digest, long value) {
        long mixed = (digest * 0x9E3779B97F4A7C15L + value) * 0xBF58476D1CE4E5B9L;
        return mixed ^ (mixed >>> 31);
    }
}
