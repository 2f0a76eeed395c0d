package dev.weir.schema;

import dev.weir.api.Restrict;
import java.lang.annotation.Annotation;
import java.lang.reflect.AnnotatedArrayType;
import java.lang.reflect.AnnotatedParameterizedType;
import java.lang.reflect.AnnotatedType;
import java.lang.reflect.AnnotatedWildcardType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.Method;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.WildcardType;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A Java type with every variable replaced and its {@link Restrict} annotations attached, so that equal types are equal
 * values. An array's one argument is its component type.
 */
record JavaType(Class<?> raw, List<JavaType> arguments, List<Annotation> restrictions) {
    static JavaType of(AnnotatedType type, Map<Type, JavaType> variables, String place) {
        return of(type.getType(), type, variables, place);
    }

    static JavaType of(Type type, @Nullable AnnotatedType annotated, Map<Type, JavaType> variables, String place) {
        JavaType bare = bare(type, annotated, variables, place);
        if (annotated == null) {
            return bare;
        }
        Stream<Annotation> own = Stream.of(annotated.getAnnotations())
                .filter(annotation -> annotation.annotationType().getEnclosingClass() == Restrict.class);
        return new JavaType(
                bare.raw,
                bare.arguments,
                Stream.concat(bare.restrictions.stream(), own).toList());
    }

    private static JavaType bare(
            Type type, @Nullable AnnotatedType annotated, Map<Type, JavaType> variables, String place) {
        if (annotated instanceof AnnotatedArrayType array) {
            return arrayOf(of(array.getAnnotatedGenericComponentType(), variables, place));
        }
        if (type instanceof GenericArrayType array) {
            return arrayOf(of(array.getGenericComponentType(), null, variables, place));
        }
        if (type instanceof Class<?> plain) {
            return plain.isArray()
                    ? arrayOf(of(plain.getComponentType(), null, variables, place))
                    : new JavaType(plain, List.of(), List.of());
        }
        if (type instanceof ParameterizedType generic) {
            Stream<JavaType> arguments = annotated instanceof AnnotatedParameterizedType parts
                    ? Stream.of(parts.getAnnotatedActualTypeArguments()).map(part -> of(part, variables, place))
                    : Stream.of(generic.getActualTypeArguments()).map(part -> of(part, null, variables, place));
            return new JavaType((Class<?>) generic.getRawType(), arguments.toList(), List.of());
        }
        if (type instanceof WildcardType wildcard && wildcard.getUpperBounds()[0] != Object.class) {
            AnnotatedType bound =
                    annotated instanceof AnnotatedWildcardType parts ? parts.getAnnotatedUpperBounds()[0] : null;
            return of(wildcard.getUpperBounds()[0], bound, variables, place);
        }
        JavaType known = variables.get(type);
        if (known == null) {
            throw new UnsupportedTypeException(place, type.getTypeName() + " could be any type; name a concrete one");
        }
        return known;
    }

    private static JavaType arrayOf(JavaType component) {
        return new JavaType(component.raw.arrayType(), List.of(component), List.of());
    }

    /** Returns what this type's own variables stand for. */
    Map<Type, JavaType> variables() {
        Map<Type, JavaType> variables = new HashMap<>();
        for (int i = 0; i < arguments.size(); i++) {
            variables.put(raw.getTypeParameters()[i], arguments.get(i));
        }
        return variables;
    }

    /** Returns what the variables of this type and of all the interfaces above it stand for. */
    Map<Type, JavaType> inheritedVariables() {
        Map<Type, JavaType> variables = variables();
        for (AnnotatedType parent : raw.getAnnotatedInterfaces()) {
            variables.putAll(of(parent, variables, "").inheritedVariables());
        }
        return variables;
    }

    /** Returns a class that this sealed interface permits, with the arguments that follow from this type's. */
    JavaType permitted(Class<?> subtype, String place) {
        Map<Type, JavaType> variables = new HashMap<>();
        for (Type parent : subtype.getGenericInterfaces()) {
            if (parent instanceof ParameterizedType generic && generic.getRawType() == raw) {
                for (int i = 0; i < arguments.size(); i++) {
                    variables.put(generic.getActualTypeArguments()[i], arguments.get(i));
                }
            }
        }
        List<JavaType> inferred = Stream.of(subtype.getTypeParameters())
                .map(variable -> bare(variable, null, variables, place))
                .toList();
        return new JavaType(subtype, inferred, List.of());
    }

    /** Returns how many types are written out in this one. */
    int size() {
        return 1 + arguments.stream().mapToInt(JavaType::size).sum();
    }

    /** Returns a name that no other type has, and that is the same on every JVM. */
    String qualifiedName() {
        String prefix = restrictions.stream().map(JavaType::spell).collect(Collectors.joining());
        return prefix + name(raw.getName(), JavaType::qualifiedName);
    }

    @Override
    public String toString() {
        return name(raw.getSimpleName(), JavaType::toString);
    }

    private String name(String rawName, Function<JavaType, String> argumentName) {
        if (raw.isArray()) {
            return argumentName.apply(arguments.get(0)) + "[]";
        }
        return arguments.isEmpty()
                ? rawName
                : arguments.stream().map(argumentName).collect(Collectors.joining(",", rawName + "<", ">"));
    }

    /** Spells an annotation out; its own {@code toString} varies between JDKs. */
    private static String spell(Annotation annotation) {
        Map<String, Object> members = new TreeMap<>();
        for (Method member : annotation.annotationType().getDeclaredMethods()) {
            try {
                members.put(member.getName(), member.invoke(annotation));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError("Cannot read " + member, e);
            }
        }
        return "@" + annotation.annotationType().getSimpleName()
                + Arrays.deepToString(members.values().toArray());
    }
}
