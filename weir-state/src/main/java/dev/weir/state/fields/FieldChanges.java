package dev.weir.state.fields;

import dev.weir.schema.change.Change;
import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Compares the declared types of two revisions' fields, at any depth, by the rules that {@link Restore} applies to values. */
final class FieldChanges {
    private final AgentFields before;
    private final AgentFields after;
    private final Set<Change> changes = new LinkedHashSet<>();
    private final Set<List<Class<?>>> compared = new HashSet<>();

    private FieldChanges(AgentFields before, AgentFields after) {
        this.before = before;
        this.after = after;
    }

    static List<Change> between(AgentFields before, AgentFields after) {
        FieldChanges comparison = new FieldChanges(before, after);
        comparison.compared.add(List.of(before.type, after.type));
        comparison.fields(
                Declared.of(before.type),
                before.sharedWith(after).stream()
                        .filter(FieldChanges::holdsData)
                        .toList(),
                Declared.of(after.type),
                after.state,
                after.sharedWith(before).stream()
                        .filter(FieldChanges::holdsData)
                        .toList());
        return List.copyOf(comparison.changes);
    }

    private static boolean holdsData(Member member) {
        Class<?> type = member.field().getType();
        return !Forms.isLive(type) && !(member.isFinal() && (Findings.isFunction(type) || Anchors.isService(type)));
    }

    private void fields(Declared was, List<Member> stored, Declared now, List<Member> readable, List<Member> expected) {
        Members members = Members.of(now.raw());
        String owner = now.raw().getSimpleName();
        List<Member> added = new ArrayList<>(expected);
        for (Member old : stored) {
            Member member = members.find(old.name());
            added.remove(member);
            if (member != null && readable.contains(member)) {
                if (!member.name().equals(old.name())) {
                    add(false, "the stored field " + old.name() + " of " + owner + " is renamed to " + member.name());
                }
                field(
                        was.typeOf(old),
                        now.typeOf(member),
                        members,
                        member,
                        old.isFinal() && member.isFinal() && now.raw() == after.type);
            } else if (members.drops(old.name())) {
                add(false, "the stored field " + old.name() + " of " + owner + " is dropped");
            } else {
                String message = member == null
                        ? Mismatch.removed(old.name(), now.raw())
                        : Mismatch.notStored(old.name(), now.raw());
                add(true, message.replaceFirst("^its", "the"));
            }
        }
        for (Member member : added) {
            boolean isBreaking =
                    now.raw() != after.type && Constructors.of(now.raw()).cannotInitialize(member);
            add(
                    isBreaking,
                    isBreaking
                            ? Mismatch.uninitialized(member.name(), now.raw())
                            : "the stored field " + member.name() + " of " + owner + " is added");
        }
    }

    private void field(Declared was, Declared now, Members members, Member member, boolean isInPlace) {
        String field = "the stored field " + member.name() + " of " + members.type.getSimpleName();
        List<Change> earlier = List.copyOf(changes);
        boolean fits = fits(was, now, field, isInPlace);
        if (!fits || changes.stream().skip(earlier.size()).anyMatch(Change::breaking)) {
            for (Method converter : members.converters(member)) {
                FieldChanges attempt = new FieldChanges(before, after);
                attempt.compared.add(List.of(before.type, after.type));
                attempt.compared.add(List.of(
                        Names.resolve(members.type.getName(), Object.class, before.type)
                                .orElse(before.type),
                        members.type));
                if (attempt.fits(was, Declared.of(converter.getGenericParameterTypes()[0]), field, false)
                        && attempt.changes.stream().noneMatch(Change::breaking)) {
                    changes.retainAll(earlier);
                    // Another field may hold the same types, with no converter.
                    compared.removeIf(pair -> pair.get(0) != before.type && pair.get(1) != members.type);
                    add(false, field + " is converted from " + was + " to " + now + " by " + converter.getName());
                    return;
                }
            }
        }
        if (!fits) {
            add(
                    true,
                    field + " changes from " + was + " to " + now + ". " + Mismatch.retyped(member.name())
                            + (Forms.isOfJdk(was.raw()) || Forms.isOfJdk(now.raw())
                                    ? ""
                                    : ", or mark a renamed class @RenamedFrom(\""
                                            + was.raw().getSimpleName() + "\")"));
        } else if (!was.toString().equals(now.toString())) {
            add(false, field + " changes from " + was + " to " + now);
        }
    }

    private boolean fits(Declared was, Declared now, String field, boolean isInPlace) {
        Class<?> old = was.raw();
        Class<?> type = now.raw();
        if (type.isPrimitive() && !old.isPrimitive()) {
            return false;
        }
        if (old.isArray() && type.isArray()) {
            return (old.componentType().isPrimitive() || type.componentType().isPrimitive())
                    ? old == type
                    : fits(was.argument(0), now.argument(0), field, false);
        }
        if (Declared.widening(old, type) != null) {
            return true;
        }
        Class<?> same = Names.resolve(Declared.boxed(old).getName(), Declared.boxed(type), after.type)
                .orElse(null);
        if (same != null && Declared.boxed(type).isAssignableFrom(same)) {
            classes(old, type, field);
            return argumentsFit(was, now.narrowedTo(same), field);
        }
        Class<?> family = Container.familyOf(old);
        return isInPlace
                && Forms.isOfJdk(family)
                && family.isInterface()
                && family == Container.familyOf(type)
                && argumentsFit(was.widenedTo(family), now.widenedTo(family), field);
    }

    private boolean argumentsFit(Declared was, Declared now, String field) {
        boolean fits = true;
        for (int i = 0; i < was.arguments().size(); i++) {
            fits &= fits(was.argument(i), now.argument(i), field, false);
        }
        return fits;
    }

    /** Compares a class and its known subclasses with what they have become. */
    private void classes(Class<?> declared, Class<?> expected, String field) {
        if (Forms.isOfJdk(declared)) {
            return;
        }
        for (Class<?> old : Names.relatives(declared, before.type).toList()) {
            if (old.isAnonymousClass()
                    || (!old.isEnum()
                            && (Modifier.isAbstract(old.getModifiers()) || !(Form.of(old) instanceof Members)))) {
                continue;
            }
            Class<?> now = Names.resolve(old.getName(), expected, after.type)
                    .filter(expected::isAssignableFrom)
                    .orElse(null);
            if (now == null || now.isEnum() != old.isEnum() || !(now.isEnum() || Form.of(now) instanceof Members)) {
                add(true, field + " " + Names.gone(old.getName()).replaceFirst("holds", "may hold"));
            } else if (now != old && compared.add(List.of(old, now))) {
                if (!now.getName().equals(old.getName())) {
                    add(false, "the stored class " + old.getName() + " is renamed to " + now.getName());
                }
                if (old.isEnum()) {
                    constants(old, now, field);
                } else {
                    List<Member> stored = Members.of(now).stored;
                    fields(Declared.of(old), Members.of(old).stored, Declared.of(now), stored, stored);
                }
            }
        }
    }

    private void constants(Class<?> old, Class<?> now, String field) {
        for (Object constant : old.getEnumConstants()) {
            String name = ((Enum<?>) constant).name();
            if (Names.constant(now, name).isEmpty()) {
                add(true, field + " " + Names.gone(now, name).replaceFirst("holds", "may hold"));
            }
        }
    }

    private void add(boolean isBreaking, String text) {
        changes.add(new Change(isBreaking, Character.toUpperCase(text.charAt(0)) + text.substring(1)));
    }
}
