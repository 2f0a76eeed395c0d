package dev.weir.state.fields;

import dev.weir.api.ConvertsField;
import dev.weir.api.RemovedFields;
import java.lang.reflect.Field;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A record or a plain class, which is stored as its fields by name. Inherited fields count as its own. */
final class Members implements Form {
    private static final ClassValue<Members> ALL = new ClassValue<>() {
        @Override
        protected Members computeValue(Class<?> type) {
            return new Members(type);
        }
    };

    final Class<?> type;
    final List<Member> all;

    /** Those that are not transient; a record's are in the order of its components. */
    final List<Member> stored;

    final String[] header;
    final boolean hasEquals;
    final boolean isRecord;

    private Members(Class<?> type) {
        this.type = type;
        isRecord = type.isRecord();
        Map<String, Member> found = new LinkedHashMap<>();
        for (Class<?> owner : hierarchy(type).reversed()) {
            for (Field field : fieldsOf(owner)) {
                String name = field.getName();
                String unique = found.containsKey(name) ? owner.getSimpleName() + "." + name : name;
                found.put(unique, new Member(unique, field, field.trySetAccessible()));
            }
        }
        all = List.copyOf(found.values());
        stored = all.stream().filter(member -> !member.isTransient()).toList();
        // The compiler numbers anonymous classes, so such a name may mean another class in the next revision.
        header = header(type.isAnonymousClass() ? "" : type.getName(), stored);
        hasEquals = Stream.of(type.getMethods())
                .anyMatch(method -> method.getName().equals("equals") && method.getDeclaringClass() != Object.class);
    }

    static Members of(Class<?> type) {
        return ALL.get(type);
    }

    static String[] header(String className, List<Member> members) {
        return Stream.concat(
                        Stream.of(Image.OBJECT, className), members.stream().map(Member::name))
                .toArray(String[]::new);
    }

    /** Returns a class and its superclasses, up to those of the JDK. */
    static List<Class<?>> hierarchy(Class<?> type) {
        List<Class<?>> classes = new ArrayList<>();
        for (Class<?> owner = type; owner != null && !Forms.isOfJdk(owner); owner = owner.getSuperclass()) {
            classes.add(owner);
        }
        return classes;
    }

    boolean isReadable() {
        return all.stream().allMatch(Member::isReadable)
                || (type.isRecord()
                        && Modifier.isPublic(type.getModifiers())
                        && type.getModule().isExported(type.getPackageName()));
    }

    /** Returns the field that has a name or, if none has, the one that had it. */
    @Nullable
    Member find(String name) {
        for (Member member : all) {
            if (member.name().equals(name)) {
                return member;
            }
        }
        return all.stream()
                .filter(member -> member.earlierNames().contains(name))
                .findFirst()
                .orElse(null);
    }

    /** Returns the field for a stored name, or null if its value may be dropped. */
    @Nullable
    Member forStored(
            String[] header, int index, @Nullable Object image, List<Member> expected, Predicate<Member> isConstant) {
        String name = header[index];
        Member member = find(name);
        List<String> names = Arrays.asList(header).subList(2, header.length);
        if (member != null && (member.name().equals(name) || !names.contains(member.name()))) {
            return member;
        }
        // Beside a new field, a blank value may be one that was renamed, and whose initial value is not blank.
        if (drops(name)
                || Image.isKept(image)
                || (Image.isBlank(image)
                        && expected.stream().allMatch(each -> isStored(each, names) || isConstant.test(each)))) {
            return null;
        }
        throw new StateException(Mismatch.removed(name, type), null);
    }

    private static boolean isStored(Member member, List<String> names) {
        return names.contains(member.name()) || member.earlierNames().stream().anyMatch(names::contains);
    }

    boolean drops(String name) {
        return hierarchy(type).stream()
                .map(owner -> owner.getAnnotation(RemovedFields.class))
                .anyMatch(removed -> removed != null && List.of(removed.value()).contains(name));
    }

    /** Returns the methods that convert a field's earlier types, in a fixed order. */
    List<Method> converters(Member member) {
        return hierarchy(type).stream()
                .flatMap(owner -> Stream.of(owner.getDeclaredMethods()))
                .filter(method -> Stream.of(method.getAnnotationsByType(ConvertsField.class))
                                .anyMatch(converts -> converts.value().equals(member.name()))
                        && Modifier.isStatic(method.getModifiers())
                        && method.getParameterCount() == 1
                        && Declared.boxed(member.field().getType())
                                .isAssignableFrom(Declared.boxed(method.getReturnType()))
                        && method.trySetAccessible())
                .sorted(Comparator.comparing(Method::toString))
                .toList();
    }

    private static List<Field> fieldsOf(Class<?> owner) {
        List<String> components = owner.isRecord()
                ? Stream.of(owner.getRecordComponents())
                        .map(RecordComponent::getName)
                        .toList()
                : List.of();
        return Stream.of(owner.getDeclaredFields())
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .sorted(Comparator.comparingInt((Field field) -> components.indexOf(field.getName()))
                        .thenComparing(Field::getName))
                .toList();
    }
}
