package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.lang.reflect.Array;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A record is read back through its constructor, which must then accept the components and leave them equal. */
@SuppressWarnings("ReferenceEquality")
final class RecordChecks {
    private RecordChecks() {}

    /**
     * Refuses a record that would not be read back as it is, and returns the mutable components that its constructor copies.
     *
     * @param isUnfinished whether an object may still lack parts when the record is made
     */
    static List<Object> copiedParts(Object record, Members members, Predicate<Object> isUnfinished) {
        Constructors constructors = Constructors.of(members.type);
        if (!constructors.rewrites && constructors.inspected.isEmpty()) {
            return List.of();
        }
        @Nullable Object[] given = Anchors.fixedParts(record).toArray();
        boolean mayDiffer = constructors.rewrites;
        for (int i : constructors.inspected) {
            Object part = given[i];
            if (part == null || Form.of(part.getClass()) == Form.Simple.ENUM) {
                continue;
            }
            boolean isBean = Form.of(part.getClass()) instanceof Members bean && !bean.isRecord;
            if (isUnfinished.test(part) || (isBean && !constructors.rewrites && !Immutables.isImmutable(part))) {
                throw refused(members, "uses", i, ", which may have changed since");
            }
            given[i] = shallowCopy(part);
            mayDiffer |= given[i] != part || part instanceof Record || Form.of(part.getClass()) instanceof Container;
        }
        if (!mayDiffer) {
            return List.of();
        }
        Object again = constructors.make(given);
        List<Object> copied = new ArrayList<>();
        for (int i = 0; i < given.length; i++) {
            Object part = members.stored.get(i).get(record);
            Object remade = members.stored.get(i).get(again);
            if (part != remade && !areEqual(part, remade)) {
                throw refused(members, "changes", i, " each time");
            }
            if (part != null && remade != given[i] && !Immutables.isImmutable(part)) {
                copied.add(part);
            }
        }
        return copied;
    }

    /** The constructor gets a copy, since it may sort or fill what it is given. */
    private static Object shallowCopy(Object part) {
        if (part.getClass().isArray()) {
            Object copy = Array.newInstance(part.getClass().componentType(), Array.getLength(part));
            System.arraycopy(part, 0, copy, 0, Array.getLength(part));
            return copy;
        }
        if (Form.of(part.getClass()) instanceof Container kind && kind.fill != null && !kind.isSubclass()) {
            Object copy = kind.create.apply(kind.settings.apply(part), new Object[0]);
            kind.fill.accept(copy, kind.contents.apply(part));
            return copy;
        }
        return part;
    }

    /** Queues and cells have no {@code equals} of their own. */
    private static boolean areEqual(@Nullable Object part, @Nullable Object remade) {
        return Objects.deepEquals(part, remade)
                || (part != null
                        && remade != null
                        && part.getClass() == remade.getClass()
                        && Form.of(part.getClass()) instanceof Container kind
                        && kind.fill != null
                        && Arrays.deepEquals(kind.contents.apply(part), kind.contents.apply(remade)));
    }

    private static Mismatch refused(Members members, String verb, int component, String rest) {
        return Mismatch.unstorable("a " + members.type.getName() + " whose constructor " + verb + " "
                + members.stored.get(component).name() + rest);
    }
}
