package dev.weir.checker;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What a reference may point to, or something that is known about it. */
sealed interface Thing {
    enum Plain implements Thing {
        /** Whatever a library returned. It may be anything that was handed to a library before. */
        OPAQUE,
        /** A collection or array that cannot be changed. */
        FROZEN,
        /** {@code System.out} or {@code System.err}. */
        CONSOLE,
        /** The result of {@code Function.identity}. */
        IDENTITY
    }

    /** Any object of one of the application's classes. */
    record Instance(Class<?> type) implements Thing {}

    /** A lambda or method reference. Each is examined where it is called, which may be inside an effect. */
    final class Lambda implements Thing {
        final Site site;
        final Class<?> type;
        final String method;
        final Call target;
        final List<Flow> captured;
        final Class<?> resultType;
        final Flow results;

        Lambda(
                Site site,
                Class<?> type,
                String method,
                Call target,
                List<Flow> captured,
                Class<?> resultType,
                Flow results) {
            this.site = site;
            this.type = type;
            this.method = method;
            this.target = target;
            this.captured = captured;
            this.resultType = resultType;
            this.results = results;
        }
    }

    /** The arrays that one {@code new} makes, often for the arguments of a call. An unknown length is the largest. */
    record Array(int length, Flow elements) implements Thing {}

    /** An object that the application made of a library's class. */
    record Foreign(Class<?> type) implements Thing {}

    /** A class literal. */
    record Literal(Class<?> type) implements Thing {}

    /** The JDK collections that one {@code new} makes, with their {@link Elements} and whatever has upset their order. */
    record Container(Class<?> type, Flow facts) implements Thing {}

    /** A collection, array or stream with elements of a type that has identity hash codes. */
    record Elements(Role role, Class<?> type) implements Thing {
        enum Role {
            ITEM,
            KEY,
            VALUE
        }
    }

    /** A collector that takes a stream's items as they are, with the description of its hash table if it fills one. */
    record Gathering(@Nullable String hashTable) implements Thing {
        static final Gathering IN_ORDER = new Gathering(null);
    }

    /** A string constant that gives text by the locale if it is used as a format. */
    record Format(String text) implements Thing {}

    /** A collection, or a view or stream of one, whose order differs from one JVM to the next. */
    record Unordered(String description, String replacement) implements Thing {}

    /**
     * The value of a static field, of an agent's field or of a local variable, or a part of that value.
     *
     * @param root null for a local variable that replayed code uses again
     * @param type the class of the value, or a supertype of it
     */
    record Held(@Nullable Field root, Class<?> type, boolean frozen) implements Thing {
        static final Held LOCAL = new Held(null, Object.class, false);

        boolean isLocal() {
            return root == null;
        }

        boolean isStatic() {
            return root != null && Modifier.isStatic(root.getModifiers());
        }

        Field field() {
            return Objects.requireNonNull(root);
        }
    }

    /** Returns the type by which calls on this are dispatched, if that leads to the application's code. */
    default @Nullable Class<?> ownType() {
        return switch (this) {
            case Instance instance -> instance.type();
            case Lambda lambda -> lambda.type;
            default -> null;
        };
    }

    default boolean mayBe(Class<?> type) {
        return switch (this) {
            case Instance _, Lambda _ -> isOwn(type);
            case Foreign foreign -> type.isAssignableFrom(foreign.type());
            case Container container -> type.isAssignableFrom(container.type());
            case Literal _ -> type.isAssignableFrom(Class.class);
            case Array _ -> type == Object.class;
            case Format _ -> type.isAssignableFrom(String.class);
            case Unordered _, Gathering _ ->
                type == Object.class || type.isInterface() || IterationOrder.isHashed(type);
            case Elements _ ->
                type == Object.class || type.getName().matches("(java\\.(util|lang\\.Iterable)|dev\\.weir\\.api).*");
            case Plain _, Held _ -> true;
        };
    }

    default boolean isOwn(Class<?> supertype) {
        Class<?> type = ownType();
        return type != null && supertype.isAssignableFrom(type);
    }
}
