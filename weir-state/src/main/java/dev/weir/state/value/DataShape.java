package dev.weir.state.value;

import dev.weir.api.Binary;
import dev.weir.api.UByte;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.Parameter;
import java.lang.reflect.RecordComponent;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Collection;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What part the objects of a class take in a {@link Digest}. Journals hold digests, so adding a class here changes the
 * stored format.
 *
 * @param name tells the cases of a choice apart, and is empty for other classes
 * @param fields those of a function, record or case class that count, in order
 */
record DataShape(Kind kind, String name, List<Field> fields) {
    enum Kind {
        PASSED_OVER,
        /** A value or array of the JDK or Weir, which the digest knows one by one. */
        SIMPLE,
        FUNCTION,
        RECORD,
        SEQUENCE,
        /** A set, or a map as the set of its entries. */
        UNORDERED,
        /** A tuple, Option, Either or enum value, whose methods are not the application's. */
        SCALA_PRODUCT
    }

    private static final Set<Class<?>> SIMPLE = Set.of(
            String.class,
            StringBuilder.class,
            Boolean.class,
            Character.class,
            Byte.class,
            Short.class,
            Integer.class,
            Long.class,
            Float.class,
            Double.class,
            Optional.class,
            OptionalInt.class,
            OptionalLong.class,
            OptionalDouble.class,
            Binary.class,
            UByte.class);

    /** It lacks wrappers such as unmodifiableList, which may hide a concurrent collection or the application's own. */
    private static final Pattern JDK_COLLECTIONS = Pattern.compile("java\\.util\\.("
            + "ArrayList(\\$SubList)?|Arrays\\$ArrayList|LinkedList|ArrayDeque|PriorityQueue|Vector|Stack"
            + "|(Hash|LinkedHash|Tree|RegularEnum|JumboEnum)Set"
            + "|(Hash|LinkedHash|Tree|Enum|IdentityHash)Map(\\$(Linked)?(KeySet|Values|EntrySet|(EntryIterator\\$)?Entry|Node|TreeNode))?"
            + "|AbstractMap\\$Simple(Immutable)?Entry)");

    private static final Pattern SCALA_PRODUCTS =
            Pattern.compile("scala\\.(Tuple\\d.*|Some|None\\$|util\\.(Left|Right))");

    private static final ClassValue<DataShape> SHAPES = new ClassValue<>() {
        @Override
        protected DataShape computeValue(Class<?> type) {
            return classify(type);
        }
    };

    static DataShape of(Class<?> type) {
        return SHAPES.get(type);
    }

    /** Fields that are not final belong to the function's own run, which a replay does not repeat. */
    static List<Field> capturesOf(Class<?> function) {
        return function.getName().startsWith("dev.weir.external.")
                ? List.of()
                : Layout.of(function).fields.stream()
                        .filter(field -> Modifier.isFinal(field.getModifiers()))
                        .filter(field -> !Modifier.isStatic(field.getModifiers()))
                        .toList();
    }

    private static DataShape classify(Class<?> type) {
        String name = type.getName();
        Layout layout = Layout.of(type);
        if (name.startsWith("dev.weir.external.")) {
            return plain(Kind.PASSED_OVER);
        } else if (isSimple(type)) {
            return plain(Kind.SIMPLE);
        } else if (layout.kind == Layout.Kind.CONTAINER
                || JDK_COLLECTIONS.matcher(name).matches()) {
            boolean isOrdered = List.class.isAssignableFrom(type) || Deque.class.isAssignableFrom(type);
            boolean isMany = Collection.class.isAssignableFrom(type) || Map.class.isAssignableFrom(type);
            return plain(isOrdered ? Kind.SEQUENCE : isMany ? Kind.UNORDERED : Kind.SIMPLE);
        } else if (layout.kind == Layout.Kind.SCALA_COLLECTION) {
            return plain(is(type, "scala.collection.Seq") ? Kind.SEQUENCE : Kind.UNORDERED);
        } else if (SCALA_PRODUCTS.matcher(name).matches() || is(type, "scala.runtime.EnumValue")) {
            return plain(Kind.SCALA_PRODUCT);
        } else if (type.isRecord()) {
            boolean isCase = Arrays.stream(type.getInterfaces()).anyMatch(Class::isSealed);
            return record(
                    type, isCase, Arrays.stream(type.getRecordComponents()).map(RecordComponent::getName));
        } else if (is(type, "scala.Product")) {
            // What a case class computes in its body is not part of its value.
            Set<String> parameters = Set.copyOf(Arrays.stream(type.getDeclaredConstructors())
                    .flatMap(constructor -> Arrays.stream(constructor.getParameters()))
                    .map(Parameter::getName)
                    .toList());
            return record(type, true, layout.fields.stream().map(Field::getName).filter(parameters::contains));
        }
        return Captures.isFunction(type) ? new DataShape(Kind.FUNCTION, "", capturesOf(type)) : plain(Kind.PASSED_OVER);
    }

    private static boolean isSimple(Class<?> type) {
        return type.isArray()
                || SIMPLE.contains(type)
                || Enum.class.isAssignableFrom(type)
                || KnownTypes.isPrintable(type)
                || (KnownTypes.isOfJdk(type) && Path.class.isAssignableFrom(type))
                || type.getName().equals("scala.math.BigInt")
                || type.getName().equals("scala.math.BigDecimal");
    }

    private static DataShape record(Class<?> type, boolean isCase, Stream<String> components) {
        List<Field> captures = capturesOf(type);
        List<Field> fields = components
                .flatMap(name ->
                        captures.stream().filter(field -> field.getName().equals(name)))
                .toList();
        return new DataShape(Kind.RECORD, isCase ? type.getSimpleName() : "", fields);
    }

    private static boolean is(Class<?> type, String supertype) {
        return KnownTypes.supertype(type, supertype) != null;
    }

    private static DataShape plain(Kind kind) {
        return new DataShape(kind, "", List.of());
    }
}
