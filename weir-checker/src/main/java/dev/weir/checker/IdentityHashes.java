package dev.weir.checker;

import dev.weir.checker.Thing.Lambda;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Tells which values have a hash code that differs between JVMs. */
final class IdentityHashes {
    private final Program program;
    private final Map<Type, Boolean> known = new HashMap<>();

    IdentityHashes(Program program) {
        this.program = program;
    }

    /** Passes on the class of each such object that a value may be. */
    void each(Flow value, Consumer<Class<?>> listener) {
        value.each(thing -> {
            Class<?> type = thing instanceof Thing.Foreign foreign ? foreign.type() : thing.ownType();
            if (type != null && !(thing instanceof Lambda) && (type == Object.class || areUsedBy(type))) {
                listener.accept(type);
            }
        });
    }

    /** Answers for a declared type. One that says little about its values, such as {@code Object}, has none. */
    boolean areUsedBy(Type type) {
        return known.computeIfAbsent(type, _ -> areUsedBy(type, new HashSet<>()));
    }

    private boolean areUsedBy(Type type, Set<Type> seen) {
        if (!seen.add(type)) {
            return false;
        }
        return switch (type) {
            case WildcardType wildcard -> areUsedBy(wildcard.getUpperBounds()[0], seen);
            // The hash code of a collection, an Optional or a generic record is made of those of its parts.
            case ParameterizedType generic
            when generic.getRawType() instanceof Class<?> raw ->
                areUsedBy(raw, seen)
                        || ((raw.getPackageName().equals("java.util") || hashesComponents(raw))
                                && Stream.of(generic.getActualTypeArguments()).anyMatch(part -> areUsedBy(part, seen)));
            case Class<?> plain when plain.isArray() || Enum.class.isAssignableFrom(plain) -> true;
            case Class<?> record
            when hashesComponents(record) ->
                Stream.of(record.getRecordComponents())
                        .anyMatch(part -> areUsedBy(Members.typeOf(part::getGenericType), seen));
            case Class<?> sealed
            when sealed.isSealed() && Modifier.isAbstract(sealed.getModifiers()) ->
                Stream.of(sealed.getPermittedSubclasses()).anyMatch(subtype -> areUsedBy(subtype, seen));
            case Class<?> plain ->
                plain != Object.class
                        && !Modifier.isAbstract(plain.getModifiers())
                        && declarerOf("hashCode", plain) == Object.class;
            default -> false;
        };
    }

    private boolean hashesComponents(Class<?> type) {
        Body body = program.resolve(type, "hashCode()I");
        return body != null && body.isGeneratedForRecord();
    }

    static @Nullable Class<?> declarerOf(String name, Class<?> type) {
        return Members.of(type::getMethods).stream()
                .filter(method -> method.getName().equals(name) && method.getParameterCount() == 0)
                .findFirst()
                .map(Method::getDeclaringClass)
                .orElse(null);
    }
}
