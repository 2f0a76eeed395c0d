package dev.weir.state.fields;

import dev.weir.api.RenamedFrom;
import java.lang.reflect.AnnotatedElement;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the classes and enum constants that stored names stand for, also after a renaming. */
final class Names {
    private Names() {}

    static List<String> earlier(AnnotatedElement element) {
        RenamedFrom renamed = element.getAnnotation(RenamedFrom.class);
        return renamed != null ? List.of(renamed.value()) : List.of();
    }

    static String simple(String className) {
        return className.substring(
                Math.max(className.lastIndexOf('.'), className.lastIndexOf('$', className.length() - 2)) + 1);
    }

    static Class<?> load(String name, @Nullable ClassLoader loader) {
        return tryLoad(name, loader).orElseThrow(() -> new Mismatch(gone(name), null));
    }

    static Optional<Class<?>> tryLoad(String name, @Nullable ClassLoader loader) {
        try {
            return Optional.of(Class.forName(name, false, loader));
        } catch (ClassNotFoundException | LinkageError e) {
            return Optional.empty();
        }
    }

    static String gone(String className) {
        return "holds the class " + className
                + ", which is gone. Put it back, or mark the class that replaces it @RenamedFrom(\"" + simple(className)
                + "\")";
    }

    static String gone(Class<?> type, String constant) {
        return "holds the constant " + constant + ", which is gone from " + type.getSimpleName()
                + ". Put it back, or mark the constant that replaces it @RenamedFrom(\"" + constant + "\")";
    }

    /** Whether a class has a name, or had it before it or a class around it was renamed. */
    static boolean answersTo(Class<?> type, String name) {
        if (type.getName().equals(name)
                || earlier(type).contains(name)
                || earlier(type).contains(simple(name))) {
            return true;
        }
        String suffix = "$" + type.getSimpleName();
        Class<?> outer = type.getDeclaringClass();
        return name.endsWith(suffix)
                && outer != null
                && answersTo(outer, name.substring(0, name.length() - suffix.length()));
    }

    /** Returns the class for a stored name. A renamed one is looked for around the expected type and the agent's class. */
    static Optional<Class<?>> resolve(String name, Class<?> expected, Class<?> agent) {
        Optional<Class<?>> same = tryLoad(name, agent.getClassLoader());
        return same.filter(expected::isAssignableFrom)
                .or(() -> relatives(expected, agent)
                        .filter(type -> answersTo(type, name))
                        .findFirst())
                .or(() -> same);
    }

    /** Returns a type and those of its subtypes that reflection can find. */
    static Stream<Class<?>> relatives(Class<?> type, Class<?> agent) {
        return Stream.<Class<?>>concat(Stream.of(type.getNestMembers()), Stream.of(agent.getNestMembers()))
                .filter(type::isAssignableFrom)
                .flatMap(Names::withCases)
                .distinct();
    }

    static Optional<Object> constant(Class<?> type, String name) {
        List<Field> constants = Stream.of(type.getDeclaredFields())
                .filter(Field::isEnumConstant)
                .toList();
        String present = constants.stream().anyMatch(field -> field.getName().equals(name))
                ? name
                : constants.stream()
                        .filter(field -> earlier(field).contains(name))
                        .map(Field::getName)
                        .findFirst()
                        .orElse(name);
        return Stream.<Object>of(type.getEnumConstants())
                .filter(constant -> ((Enum<?>) constant).name().equals(present))
                .findFirst();
    }

    private static Stream<Class<?>> withCases(Class<?> type) {
        return type.isSealed()
                ? Stream.concat(
                        Stream.of(type),
                        Stream.of(type.getPermittedSubclasses()).flatMap(Names::withCases))
                : Stream.of(type);
    }
}
