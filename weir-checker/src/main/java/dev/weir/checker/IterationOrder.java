package dev.weir.checker;

import dev.weir.checker.Thing.Container;
import dev.weir.checker.Thing.Plain;
import dev.weir.checker.Thing.Unordered;
import java.util.Collection;
import java.util.Collections;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Hashtable;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import java.util.stream.BaseStream;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Marks the collections whose order differs between JVMs, and reports where that order shows. */
final class IterationOrder {
    private static final String SORT =
            "Use a List, a LinkedHashSet or LinkedHashMap that is filled in order, or a TreeSet or TreeMap.";
    static final String REKEY = "Use an EnumMap or EnumSet, or a LinkedHashMap or LinkedHashSet.";

    private static final Pattern VIEWS = Pattern.compile("keySet|values|entrySet|stream");
    private static final Pattern WRAPPERS = Pattern.compile("(unmodifiable|synchronized|checked)\\w+|newSetFromMap");
    private static final Pattern ITERATING = Pattern.compile("iterator|spliterator|forEach|toArray|toString");
    private static final Pattern STREAM_STAGES = Pattern.compile("filter|(flatM|m)ap\\w*|distinct|boxed|sequential");
    private static final Pattern STREAM_ENDS_IN_ANY_ORDER =
            Pattern.compile("sorted|count|sum|min|max|average|(any|all|none)Match|close");
    private static final Pattern COPYING =
            Pattern.compile("<init>|addAll|putAll|copyOf|join|from|flatMap|concat|enumeration");

    private final Report report;

    IterationOrder(Report report) {
        this.report = report;
    }

    static Container container(Site site, Class<?> type, Flow disorder) {
        if (type == IdentityHashMap.class && !site.suppressed()) {
            disorder.add(new Unordered("an IdentityHashMap" + madeAt(site), REKEY));
        }
        return new Container(type, disorder);
    }

    void call(Site site, Call call, List<Flow> operands, Flow result) {
        String name = call.name();
        boolean onCollection = call.isOn(Iterable.class) || call.isOn(Map.class);
        if (call.kind() == Call.Kind.STATIC && (call.owner() == Set.class || call.owner() == Map.class)) {
            create(site, call, operands, result);
        } else if (call.owner() == Collectors.class && name.matches("toUnmodifiable(Set|Map)")) {
            mark(site, call, result);
        } else if (call.owner() == Collections.class && WRAPPERS.matcher(name).matches()) {
            passOn(operands.getFirst(), result);
        } else if (call.kind() == Call.Kind.VIRTUAL && call.isOn(BaseStream.class)) {
            inStream(site, call, operands, result);
        } else if (call.kind() == Call.Kind.VIRTUAL
                && onCollection
                && VIEWS.matcher(name).matches()) {
            passOn(operands.getFirst(), result);
        } else if (call.kind() == Call.Kind.VIRTUAL
                && onCollection
                && ITERATING.matcher(name).matches()) {
            expose(site, operands.getFirst(), name.equals("toString") ? "prints" : "iterates over");
        } else if (COPYING.matcher(name).matches()) {
            copy(site, call, operands);
        }
    }

    private void create(Site site, Call call, List<Flow> operands, Flow result) {
        int smallest = call.owner() == Set.class ? 2 : 4;
        if (call.name().equals("copyOf") || (call.name().equals("of") && operands.size() >= smallest)) {
            mark(site, call, result);
        } else if (operands.size() == 1 && call.type().parameterType(0).isArray()) {
            operands.getFirst().each(array -> {
                if (array == Plain.OPAQUE || (array instanceof Thing.Array known && known.length() > 1)) {
                    mark(site, call, result);
                }
            });
        }
    }

    private void inStream(Site site, Call call, List<Flow> operands, Flow result) {
        if (STREAM_STAGES.matcher(call.name()).matches()) {
            passOn(operands.getFirst(), result);
        } else if (!STREAM_ENDS_IN_ANY_ORDER.matcher(call.name()).matches()) {
            expose(site, operands.getFirst(), "streams");
        }
        if (call.name().equals("collect")) {
            passOn(operands.getLast(), result);
        }
    }

    /** A sorted copy is in order. One in a hash table is not, as colliding keys stay in the order of their arrival. */
    private void copy(Site site, Call call, List<Flow> operands) {
        if (isSorted(call.owner())) {
            return;
        }
        boolean intoReceiver = call.firstArgument() == 1 && (call.isOn(Collection.class) || call.isOn(Map.class));
        for (int i = call.firstArgument(); i < operands.size(); i++) {
            Flow source = operands.get(i);
            String parameter =
                    call.type().parameterType(i - call.firstArgument()).displayName();
            if (!parameter.matches("Collection|Map|Set|Iterable|Stream")) {
                continue;
            }
            if (!intoReceiver) {
                expose(site, source, "copies");
                continue;
            }
            operands.getFirst().each(target -> {
                if (target instanceof Container container && isHashed(container.type())) {
                    eachDisorder(source, container.facts()::add);
                } else if (target == Plain.OPAQUE || (target instanceof Container other && !isSorted(other.type()))) {
                    expose(site, source, "copies");
                }
            });
        }
    }

    void expose(Site site, Flow value, String verb) {
        eachDisorder(
                value,
                unordered -> report.ifReplayed(
                        site,
                        "This " + verb + " " + unordered.description() + ", in an order that differs between JVMs",
                        unordered.replacement()));
    }

    private static void eachDisorder(Flow value, Consumer<Unordered> listener) {
        value.each(Unordered.class, listener);
        value.each(Container.class, container -> container.facts().each(Unordered.class, listener));
    }

    private static void passOn(Flow value, Flow result) {
        eachDisorder(value, result::add);
    }

    private static void mark(Site site, Call call, Flow result) {
        if (!site.suppressed()) {
            result.add(new Unordered("the result of " + call.describe() + madeAt(site), SORT));
        }
    }

    static String madeAt(Site site) {
        return site.line() > 0 ? " (" + site.body().frame(0).getFileName() + ":" + site.line() + ")" : "";
    }

    private static boolean isSorted(Class<?> type) {
        return Stream.of(SortedSet.class, SortedMap.class, EnumSet.class, EnumMap.class)
                .anyMatch(sorted -> sorted.isAssignableFrom(type));
    }

    static boolean isHashed(Class<?> type) {
        return Set.of(
                        HashMap.class,
                        HashSet.class,
                        ConcurrentHashMap.class,
                        ConcurrentHashMap.KeySetView.class,
                        Hashtable.class,
                        WeakHashMap.class)
                .contains(type);
    }
}
