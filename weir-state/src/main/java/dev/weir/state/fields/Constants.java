package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The static final fields whose objects are stored by name, because a copy would not be the same. Scala's objects are among them. */
final class Constants {
    private static final ClassValue<IdentityHashMap<Object, String[]>> AROUND = around(true);
    private static final ClassValue<IdentityHashMap<Object, String[]>> VALUES_AROUND = around(false);

    private Constants() {}

    /** Returns the atom for a constant of a class, of its superclasses or of the class around it, or null. */
    static String @Nullable [] atom(Class<?> type, Object value) {
        IdentityHashMap<Object, String[]> constants = AROUND.get(type);
        return constants.isEmpty() ? null : constants.get(value);
    }

    /** Like {@link #atom}, for the constants whose content is all there is to them. */
    static String @Nullable [] valueAtom(Class<?> type, Object value) {
        IdentityHashMap<Object, String[]> constants = VALUES_AROUND.get(type);
        return constants.isEmpty() ? null : constants.get(value);
    }

    static Object read(Class<?> owner, String name) {
        return fieldsOf(owner)
                .filter(field ->
                        field.getName().equals(name) || Names.earlier(field).contains(name))
                .flatMap(field -> Stream.ofNullable(valueOf(field)))
                .findFirst()
                .orElseThrow(() -> new Mismatch(Names.gone(owner, name), null));
    }

    /** Whether an object is told from others by more than its content. */
    static boolean hasIdentity(Object value) {
        Form form = Form.of(value.getClass());
        return form instanceof Form.Refused
                || (form instanceof Members members && !members.hasEquals)
                || !Immutables.isImmutable(value);
    }

    private static ClassValue<IdentityHashMap<Object, String[]>> around(boolean withIdentity) {
        return new ClassValue<>() {
            @Override
            protected IdentityHashMap<Object, String[]> computeValue(Class<?> type) {
                IdentityHashMap<Object, String[]> found = new IdentityHashMap<>();
                owners(type).forEach(owner -> collect(owner, withIdentity, found));
                return found;
            }
        };
    }

    private static Stream<Class<?>> owners(Class<?> type) {
        if (Forms.isOfJdk(type)) {
            return Stream.empty();
        }
        Class<?> outer = type.isHidden() ? type.getNestHost() : type.getEnclosingClass();
        // The cases of a Scala enum are in its companion.
        Optional<Class<?>> companion = Stream.ofNullable(type.getSuperclass())
                .flatMap(parent -> Names.tryLoad(parent.getName() + "$", type.getClassLoader()).stream())
                .findFirst();
        return Stream.concat(
                Members.hierarchy(type).stream(), Stream.concat(companion.stream(), Stream.ofNullable(outer)));
    }

    private static void collect(Class<?> owner, boolean withIdentity, IdentityHashMap<Object, String[]> found) {
        fieldsOf(owner).forEach(field -> {
            Object value = valueOf(field);
            if (value != null && withIdentity == (field.getName().equals("MODULE$") || hasIdentity(value))) {
                found.putIfAbsent(value, new String[] {Image.CONSTANT, owner.getName(), field.getName()});
            }
        });
    }

    private static Stream<Field> fieldsOf(Class<?> owner) {
        return Stream.of(owner.getDeclaredFields())
                .filter(field -> Modifier.isStatic(field.getModifiers()) && Modifier.isFinal(field.getModifiers()))
                .filter(field -> !field.getType().isPrimitive() && !field.isSynthetic() && field.trySetAccessible())
                .sorted(Comparator.comparing(Field::getName));
    }

    private static @Nullable Object valueOf(Field field) {
        try {
            return field.get(null);
        } catch (IllegalAccessException e) {
            throw new IllegalStateException("A field that was made accessible is not: " + field, e);
        }
    }
}
