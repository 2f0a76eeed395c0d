package dev.weir.state.value;

import static java.util.Objects.requireNonNull;

import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** How to reach what the objects of a class hold, without running any of the application's code. */
final class Layout {
    enum Kind {
        /** Immutable, with all that it holds. */
        VALUE,
        /** An Optional, or a collection or map of the JDK that cannot change. */
        CONTAINER,
        /** A strict, immutable collection of Scala's library. */
        SCALA_COLLECTION,
        /** All its fields are final and can be read. */
        FINAL_FIELDS,
        /** It may change, or cannot be looked into. */
        OTHER
    }

    private static final Pattern CONTAINERS = Pattern.compile(
            "java\\.util\\.(Optional|KeyValueHolder|ImmutableCollections\\$(List12|ListN|Set12|SetN|Map1|MapN|SubList)"
                    + "|Collections\\$((Empty|Singleton)(List|Set|Map)|CopiesList))");

    /** The others in that package compute their elements, or hold a function. */
    private static final Pattern SCALA_COLLECTIONS = Pattern.compile(
            "scala\\.collection\\.immutable\\.(\\$colon\\$colon|Nil|Vector\\d|ArraySeq\\$of|Queue|BitSet|Hash(Set|Map)$"
                    + "|(Set|Map|SeqMap)\\$(Empty|Set|Map|SeqMap)|(List|Tree)(Set|Map)(\\$Node|\\$Empty|$)|VectorMap$).*");

    /** Reflection hides the fields of some classes of the JDK, so only these are taken to have none. */
    private static final Set<Class<?>> WITHOUT_FIELDS = Set.of(Object.class, Record.class, Number.class);

    /** Reflection promises no order. Shorter names come first, so that a lambda's arg$10 follows its arg$9. */
    private static final Comparator<Field> BY_NAME =
            Comparator.comparingInt((Field field) -> field.getName().length()).thenComparing(Field::getName);

    private static final ClassValue<Layout> LAYOUTS = new ClassValue<>() {
        @Override
        protected Layout computeValue(Class<?> type) {
            return new Layout(type);
        }
    };

    final Kind kind;

    /** The instance fields that can be read, with inherited ones. A Scala object's static fields count as its own. */
    final List<Field> fields;

    /** For a Scala collection: {@code iterator}, {@code hasNext} and {@code next}. */
    private final List<Method> iteration;

    private Layout(Class<?> type) {
        List<Field> found = new ArrayList<>();
        if (KnownTypes.isImmutable(type)) {
            kind = Kind.VALUE;
        } else if (CONTAINERS.matcher(type.getName()).matches()) {
            kind = Kind.CONTAINER;
        } else if (SCALA_COLLECTIONS.matcher(type.getName()).matches()
                && KnownTypes.supertype(type, "scala.collection.immutable.Iterable") != null) {
            kind = Kind.SCALA_COLLECTION;
        } else {
            kind = collectFields(type, found) ? Kind.FINAL_FIELDS : Kind.OTHER;
        }
        found.sort(BY_NAME);
        fields = List.copyOf(found);
        iteration = kind == Kind.SCALA_COLLECTION ? iterationOf(type) : List.of();
    }

    static Layout of(Class<?> type) {
        return LAYOUTS.get(type);
    }

    static @Nullable Object read(Field field, Object owner) {
        try {
            return field.get(owner);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("A field that was made accessible is not: " + field, e);
        }
    }

    /** Whether the test holds for all that an object holds directly. It stops at the first part that fails. */
    boolean allParts(Object owner, Predicate<@Nullable Object> test) {
        return switch (kind) {
            case CONTAINER -> contentsOf(owner).allMatch(test);
            case SCALA_COLLECTION -> allScalaElements(owner, test);
            default -> {
                for (Field field : fields) {
                    if (!test.test(read(field, owner))) {
                        yield false;
                    }
                }
                yield true;
            }
        };
    }

    private static Stream<?> contentsOf(Object container) {
        return switch (container) {
            case Optional<?> optional -> optional.stream();
            case Map<?, ?> map -> Stream.concat(map.keySet().stream(), map.values().stream());
            case Map.Entry<?, ?> entry -> Stream.of(entry.getKey(), entry.getValue());
            default -> ((Collection<?>) container).stream();
        };
    }

    private boolean allScalaElements(Object collection, Predicate<@Nullable Object> test) {
        try {
            Object iterator = iteration.get(0).invoke(collection);
            while ((Boolean) iteration.get(1).invoke(iterator)) {
                if (!test.test(iteration.get(2).invoke(iterator))) {
                    return false;
                }
            }
            return true;
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException(
                    "Cannot iterate over a " + collection.getClass().getName(), e);
        }
    }

    private static List<Method> iterationOf(Class<?> type) {
        try {
            Method iterator = requireNonNull(KnownTypes.supertype(type, "scala.collection.IterableOnce"))
                    .getMethod("iterator");
            Class<?> result = iterator.getReturnType();
            return List.of(iterator, result.getMethod("hasNext"), result.getMethod("next"));
        } catch (NoSuchMethodException e) {
            throw new IllegalStateException("Weir does not know this version of Scala's " + type.getName(), e);
        }
    }

    /** Returns whether the fields that it found are all there are, and are final. */
    private static boolean collectFields(Class<?> type, List<Field> found) {
        boolean isFixed = !type.isArray();
        try {
            for (Class<?> owner = type; owner != null; owner = owner.getSuperclass()) {
                if (KnownTypes.isOfJdk(owner) && !owner.isHidden()) {
                    return isFixed && WITHOUT_FIELDS.contains(owner);
                }
                Field[] declared = owner.getDeclaredFields();
                boolean isScalaObject = Arrays.stream(declared)
                        .anyMatch(field -> field.getName().equals("MODULE$"));
                for (Field field : declared) {
                    if (isScalaObject || !Modifier.isStatic(field.getModifiers())) {
                        isFixed &=
                                field.trySetAccessible() && found.add(field) && Modifier.isFinal(field.getModifiers());
                    }
                }
            }
            return isFixed;
        } catch (LinkageError fieldOfMissingClass) {
            return false;
        }
    }
}
