package dev.weir.checker;

import dev.weir.checker.Thing.Held;
import java.lang.reflect.Field;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Recognizes changes to numbers in static fields. They do no harm as long as nothing depends on the numbers. */
final class Counters {
    private static final Pattern TYPES =
            Pattern.compile("java\\.util\\.concurrent\\.atomic\\.(Atomic(Integer|Long)|\\w+(Adder|Accumulator))");
    private static final Pattern MAPS =
            Pattern.compile("[\\w.]+Map<.*, (" + TYPES + "|java\\.lang\\.(Integer|Long|Double))>");

    private Counters() {}

    static boolean isNumber(Field field) {
        return field.getType().isPrimitive() && field.getType() != boolean.class;
    }

    /** Returns the static fields in which a call counts, if it does nothing else. */
    static List<Field> changedBy(Call call, Flow receiver) {
        List<Field> fields = holding(receiver);
        return fields.stream().allMatch(field -> counts(call, field)) ? fields : List.of();
    }

    static boolean counts(Call call, Field root) {
        return TYPES.matcher(call.owner().getName()).matches()
                || (call.isOn(Map.class)
                        && call.name().matches("merge|computeIfAbsent")
                        && MAPS.matcher(Members.typeOf(root::getGenericType).getTypeName())
                                .matches());
    }

    /** Returns the static fields that may hold a value, or none if an agent's field may too. */
    static List<Field> holding(Flow value) {
        List<Held> holders = value.things().stream()
                .filter(Held.class::isInstance)
                .map(Held.class::cast)
                .toList();
        return holders.stream().allMatch(Held::isStatic)
                ? holders.stream().map(Held::field).toList()
                : List.of();
    }
}
