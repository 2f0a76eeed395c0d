package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds the fields whose declared types show that they cannot be stored. */
final class Findings {
    private Findings() {}

    static List<String> of(AgentFields fields) {
        List<String> findings = new ArrayList<>();
        if (fields.closedParent != null) {
            findings.add(closedParent(fields.closedParent));
        }
        for (Member member : fields.outsideSnapshot) {
            Class<?> type = unstorable(Declared.of(fields.type).typeOf(member), member.isFinal(), new HashSet<>());
            if (type != null && !isNullable(member)) {
                findings.add("its field " + member.name() + " "
                        + Mismatch.cannotStore(Forms.refused(type).what()));
            }
        }
        return findings;
    }

    static String closedParent(Class<?> parent) {
        return "its class extends " + parent.getName() + ", whose fields cannot be stored. Keep that object in a field";
    }

    /** Whether the values of a declared type are, as a rule, lambdas. */
    static boolean isFunction(Class<?> type) {
        return type.isAnnotationPresent(FunctionalInterface.class)
                || type.getName().matches("scala\\.Function\\d+");
    }

    /** Such a field is taken to be null while the agent rests. */
    private static boolean isNullable(Member member) {
        return Stream.concat(
                        Stream.of(member.field().getAnnotatedType().getAnnotations()),
                        Stream.of(member.field().getAnnotations()))
                .anyMatch(annotation ->
                        annotation.annotationType().getSimpleName().equals("Nullable"));
    }

    /** @param isAnchored whether the value is reached through final fields alone */
    static @Nullable Class<?> unstorable(Declared type, boolean isAnchored, Set<Class<?>> seen) {
        Class<?> raw = type.raw();
        if (isAnchored && (Immutables.isAlwaysImmutable(raw) || Anchors.isService(raw) || isFunction(raw))) {
            return null;
        }
        boolean isAbstract = Modifier.isAbstract(raw.getModifiers());
        if (Forms.isLive(raw)
                || (isFunction(raw) && raw != Comparator.class)
                || (!isAbstract && Form.of(raw) instanceof Form.Refused)) {
            return raw;
        }
        // An interface may stand for a collection that never changes, and is then not stored at all.
        Stream<@Nullable Class<?>> inside =
                type.arguments().stream().map(argument -> unstorable(argument, isAnchored && isAbstract, seen));
        if (!isAbstract && Form.of(raw) instanceof Members members && seen.add(raw)) {
            inside = members.stored.stream()
                    .filter(member -> !isNullable(member) && !member.field().isSynthetic())
                    .map(member -> unstorable(type.typeOf(member), isAnchored && member.isFinal(), seen));
        }
        return inside.filter(Objects::nonNull).findFirst().orElse(null);
    }
}
