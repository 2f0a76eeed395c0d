package dev.weir.schema.change;

import dev.weir.schema.SchemaGraph;
import dev.weir.schema.SchemaType;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Lists what differs between two versions of a type. The names of types do not count, since they are never stored. */
public final class TypeChanges {
    private static final String POSITIONAL_ONLY =
            ", which breaks only REST and WebSocket clients until they are built or generated again";

    private final SchemaGraph before;
    private final SchemaGraph after;
    private final Use use;
    private final Set<List<SchemaType>> compared = new HashSet<>();
    private final List<Change> changes = new ArrayList<>();

    /** What the values are, which decides what breaks. */
    enum Use {
        ANY,
        ID,
        /** Those of a call that is open. Its clients keep the types that it began with, and so their positions. */
        OPEN_CALL,
        /** The same, on their way to a client that can be sent only the cases that it knows. */
        TO_TYPED_CLIENT
    }

    private TypeChanges(SchemaGraph before, SchemaGraph after, Use use) {
        this.before = before;
        this.after = after;
        this.use = use;
    }

    /** {@code place} names the root in the texts. */
    public static List<Change> between(String place, SchemaGraph before, SchemaGraph after) {
        return between(place, before, after, Use.ANY);
    }

    static List<Change> between(String place, SchemaGraph before, SchemaGraph after, Use use) {
        return new TypeChanges(before, after, use).from(place);
    }

    /** An agent is found by the text of its id, which any new field changes. */
    static List<Change> ofId(String place, SchemaGraph before, SchemaGraph after) {
        return between(place, before, after, Use.ID);
    }

    private List<Change> from(String place) {
        compare(place, before.resolve(before.root()), after.resolve(after.root()));
        return changes;
    }

    private void compare(String at, @Nullable SchemaType old, @Nullable SchemaType now) {
        if (old == null || now == null) {
            if (old != null || now != null) {
                add(true, at + (now == null ? " no longer carries" : " now carries") + " a value");
            }
        } else if (!(old instanceof SchemaType.Ref && now instanceof SchemaType.Ref ref)) {
            compareBodies(at, before.resolve(old), after.resolve(now));
        } else if (compared.add(List.of(old, now))) {

            compareBodies(
                    after.defs().stream()
                            .filter(def -> def.id().equals(ref.id()))
                            .findFirst()
                            .orElseThrow()
                            .name(),
                    before.resolve(old),
                    after.resolve(now));
        }
    }

    private void compareBodies(String at, SchemaType old, SchemaType now) {
        if (old.getClass() != now.getClass()) {
            add(true, at + " changes its type");
        } else if (old instanceof SchemaType.RecordType
                || !namedParts(old).isEmpty()
                || !namedParts(now).isEmpty()) {
            compareNamed(at, old instanceof SchemaType.RecordType, namedParts(old), namedParts(now));
        } else {
            List<SchemaType> oldParts = SchemaGraph.partsOf(old).toList();
            List<SchemaType> newParts = SchemaGraph.partsOf(now).toList();
            if (oldParts.size() != newParts.size()
                    || (oldParts.isEmpty() && !old.equals(now))
                    || lengthOf(old) != lengthOf(now)) {
                add(true, at + " changes its type or its restrictions");
            } else {
                IntStream.range(0, oldParts.size()).forEach(i -> compare(at, oldParts.get(i), newParts.get(i)));
            }
        }
        if (old instanceof SchemaType.UnionType first
                && now instanceof SchemaType.UnionType second
                && !rulesOf(second).containsAll(rulesOf(first))) {
            add(true, at + " changes how its cases are told apart");
        }
    }

    private void compareNamed(
            String at, boolean record, Map<String, @Nullable SchemaType> old, Map<String, @Nullable SchemaType> now) {
        String what = record ? "field " : "case ";
        List<String> order = new ArrayList<>(now.keySet());
        old.forEach((name, type) -> {
            if (now.containsKey(name)) {
                compare(at + "." + name, type, now.get(name));
            } else {
                add(true, at + " loses the " + what + name);
            }
        });
        now.forEach((name, type) -> {
            if (!old.containsKey(name)) {
                boolean optional = type instanceof SchemaType.OptionType;
                add(
                        record ? use == Use.ID || !optional : use == Use.TO_TYPED_CLIENT,
                        at + " gains the " + (!record ? "" : optional ? "optional " : "required ") + what + name);
            }
        });
        // Tagged values go by position, and so do the fields in an id.
        if (order.containsAll(old.keySet()) && !order.subList(0, old.size()).equals(List.copyOf(old.keySet()))) {
            add(
                    use == Use.ANY || use == Use.ID,
                    at + " changes the positions of its " + what.strip() + "s"
                            + (record && use == Use.ID ? "" : POSITIONAL_ONLY));
        }
    }

    private static Map<String, @Nullable SchemaType> namedParts(SchemaType type) {
        Map<String, @Nullable SchemaType> parts = new LinkedHashMap<>();
        if (type instanceof SchemaType.RecordType record) {
            record.fields().forEach(field -> parts.put(field.name(), field.type()));
        } else if (type instanceof SchemaType.VariantType variant) {
            variant.cases().forEach(each -> parts.put(each.name(), each.payload()));
        } else if (type instanceof SchemaType.UnionType union) {
            union.branches().forEach(branch -> parts.put(branch.tag(), branch.body()));
        } else if (type instanceof SchemaType.EnumType choice) {
            choice.cases().forEach(name -> parts.put(name, null));
        } else if (type instanceof SchemaType.FlagsType set) {
            set.flags().forEach(name -> parts.put(name, null));
        } else if (type instanceof SchemaType.ResultType result) {
            parts.put("ok", result.ok());
            parts.put("err", result.err());
        }
        return parts;
    }

    private static int lengthOf(SchemaType type) {
        return type instanceof SchemaType.FixedListType list ? list.length() : -1;
    }

    private static List<SchemaType.Discriminator> rulesOf(SchemaType.UnionType union) {
        return union.branches().stream().map(SchemaType.Branch::discriminator).toList();
    }

    private void add(boolean breaking, String text) {
        changes.add(new Change(breaking, text));
    }
}
