package dev.weir.state.value;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Tells from declarations alone that values are immutable. A generic class is judged once, as if its type variables
 * were immutable, and each use of it then has to supply immutable arguments.
 */
final class DeclaredTypes {
    private static final Set<String> CONTAINERS = Set.of(
            "java.util.Optional",
            "scala.Option",
            "scala.collection.immutable.List",
            "scala.collection.immutable.Vector");

    private static final ClassValue<Boolean> ONLY_IMMUTABLE_INSTANCES = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return Layout.of(type).kind == Layout.Kind.VALUE || new DeclaredTypes().hasImmutableFields(type, null);
            } catch (TypeNotPresentException | LinkageError missingClass) {
                return false;
            }
        }
    };

    /** A class that is met again is taken as immutable: if it is not, its first visit fails the whole question. */
    private final Set<Class<?>> visited = new HashSet<>();

    private DeclaredTypes() {}

    static boolean isAlwaysImmutable(Type type) {
        try {
            return new DeclaredTypes().isImmutable(type, null);
        } catch (TypeNotPresentException | LinkageError missingClass) {
            return false;
        }
    }

    /** Whether the objects of exactly this class need no closer look. */
    static boolean hasOnlyImmutableInstances(Class<?> type) {
        return ONLY_IMMUTABLE_INSTANCES.get(type);
    }

    /** @param assumed the class whose type variables stand for immutable types */
    private boolean isImmutable(Type type, @Nullable Class<?> assumed) {
        return switch (type) {
            case Class<?> plain ->
                Layout.of(plain).kind == Layout.Kind.VALUE
                        || (plain.getTypeParameters().length == 0 && isImmutableClass(plain));
            case ParameterizedType generic
            when generic.getRawType() instanceof Class<?> raw ->
                Layout.of(raw).kind == Layout.Kind.VALUE
                        || (Arrays.stream(generic.getActualTypeArguments()).allMatch(each -> isImmutable(each, assumed))
                                && isImmutableClass(raw));
            case WildcardType wildcard -> isImmutable(wildcard.getUpperBounds()[0], assumed);
            case TypeVariable<?> variable -> variable.getGenericDeclaration().equals(assumed);
            default -> false;
        };
    }

    private boolean isImmutableClass(Class<?> type) {
        if (Layout.of(type).kind == Layout.Kind.VALUE || CONTAINERS.contains(type.getName()) || !visited.add(type)) {
            return true;
        }
        if (type.isSealed()) {
            return (Modifier.isAbstract(type.getModifiers()) || hasImmutableFields(type, type))
                    && Arrays.stream(type.getPermittedSubclasses())
                            .allMatch(each -> passesOnItsVariables(each, type) && isImmutableClass(each));
        }
        return Modifier.isFinal(type.getModifiers()) && hasImmutableFields(type, type);
    }

    private boolean hasImmutableFields(Class<?> type, @Nullable Class<?> assumed) {
        Layout layout = Layout.of(type);
        return layout.kind == Layout.Kind.FINAL_FIELDS
                && layout.fields.stream().map(Field::getGenericType).allMatch(each -> isImmutable(each, assumed));
    }

    /** Only then do the parent's type arguments say anything about the subclass's. */
    private static boolean passesOnItsVariables(Class<?> subclass, Class<?> parent) {
        List<Type> passed = Stream.concat(
                        Stream.ofNullable(subclass.getGenericSuperclass()),
                        Arrays.stream(subclass.getGenericInterfaces()))
                .flatMap(each -> each instanceof ParameterizedType generic && generic.getRawType() == parent
                        ? Arrays.stream(generic.getActualTypeArguments())
                        : Stream.empty())
                .toList();
        return passed.containsAll(List.of(subclass.getTypeParameters()));
    }
}
