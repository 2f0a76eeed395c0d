package dev.weir.state.fields;

import java.lang.invoke.MethodType;
import java.lang.reflect.GenericArrayType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.lang.reflect.TypeVariable;
import java.lang.reflect.WildcardType;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A declared type, with its type variables filled in. An array's one argument is the type of its elements. */
record Declared(Class<?> raw, List<Declared> arguments) {
    static final Declared ANY = new Declared(Object.class, List.of());

    /** Each number with the wider ones that hold all its values exactly. */
    private static final Map<Class<?>, Map<Class<?>, Function<Number, Object>>> WIDER = Map.of(
            Byte.class,
            Map.of(
                    Short.class,
                    Number::shortValue,
                    Integer.class,
                    Number::intValue,
                    Long.class,
                    Number::longValue,
                    Float.class,
                    Number::floatValue,
                    Double.class,
                    Number::doubleValue),
            Short.class,
            Map.of(
                    Integer.class,
                    Number::intValue,
                    Long.class,
                    Number::longValue,
                    Float.class,
                    Number::floatValue,
                    Double.class,
                    Number::doubleValue),
            Integer.class,
            Map.of(Long.class, Number::longValue, Double.class, Number::doubleValue),
            Float.class,
            Map.of(Double.class, Number::doubleValue));

    private static final ClassValue<Class<?>> BOXES = new ClassValue<>() {
        @Override
        protected Class<?> computeValue(Class<?> primitive) {
            return MethodType.methodType(primitive).wrap().returnType();
        }
    };

    static Declared of(Type type) {
        return of(type, Map.of());
    }

    static Class<?> boxed(Class<?> type) {
        return type.isPrimitive() ? BOXES.get(type) : type;
    }

    /** Returns what turns one kind of number into another without loss, or null. */
    static @Nullable Function<Number, Object> widening(Class<?> from, Class<?> to) {
        return WIDER.getOrDefault(boxed(from), Map.of()).get(boxed(to));
    }

    Declared argument(int index) {
        return index < arguments.size() ? arguments.get(index) : ANY;
    }

    /** Returns a subclass of this type, with the arguments that follow from this type's. */
    Declared narrowedTo(Class<?> subclass) {
        if (subclass == raw) {
            return this;
        }
        List<Declared> found = new ArrayList<>();
        for (TypeVariable<?> variable : subclass.getTypeParameters()) {
            // Tracing one variable at a time, with a marker for it, shows which of this type's arguments it becomes.
            Declared marker = of(void.class);
            Declared traced = new Declared(
                            subclass,
                            Stream.of(subclass.getTypeParameters())
                                    .map(each -> each.equals(variable) ? marker : ANY)
                                    .toList())
                    .widenedTo(raw);
            int index = traced.arguments.indexOf(marker);
            found.add(index < 0 ? ANY : argument(index));
        }
        return new Declared(subclass, found);
    }

    /** Returns this type as one of its supertypes. */
    Declared widenedTo(Class<?> supertype) {
        if (supertype == raw) {
            return this;
        }
        return Stream.concat(Stream.ofNullable(raw.getGenericSuperclass()), Stream.of(raw.getGenericInterfaces()))
                .map(parent -> of(parent, bindings()))
                .filter(parent -> supertype.isAssignableFrom(parent.raw))
                .findFirst()
                .map(parent -> parent.widenedTo(supertype))
                .orElseGet(() -> of(supertype));
    }

    /** Returns the type of one of this type's fields. */
    Declared typeOf(Member member) {
        Type type = member.field().getGenericType();
        return type instanceof Class<?>
                ? of(type)
                : of(type, widenedTo(member.field().getDeclaringClass()).bindings());
    }

    @Override
    public String toString() {
        return arguments.isEmpty() || raw.isArray()
                ? raw.getSimpleName()
                : arguments.stream()
                        .map(Declared::toString)
                        .collect(Collectors.joining(", ", raw.getSimpleName() + "<", ">"));
    }

    private Map<Type, Declared> bindings() {
        Map<Type, Declared> bindings = new HashMap<>();
        TypeVariable<?>[] variables = raw.getTypeParameters();
        for (int i = 0; i < Math.min(variables.length, arguments.size()); i++) {
            bindings.put(variables[i], arguments.get(i));
        }
        return bindings;
    }

    private static Declared of(Type type, Map<Type, Declared> bindings) {
        return switch (type) {
            case Class<?> plain ->
                new Declared(plain, plain.isArray() ? List.of(of(plain.componentType())) : List.of());
            case ParameterizedType generic ->
                new Declared(
                        (Class<?>) generic.getRawType(),
                        Stream.of(generic.getActualTypeArguments())
                                .map(each -> of(each, bindings))
                                .toList());
            case GenericArrayType array ->
                new Declared(Object[].class, List.of(of(array.getGenericComponentType(), bindings)));
            case WildcardType wildcard -> of(wildcard.getUpperBounds()[0], bindings);
            default -> bindings.getOrDefault(type, ANY);
        };
    }
}
