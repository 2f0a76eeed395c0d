package dev.weir.state.fields;

import static dev.weir.state.fields.Container.part;
import static dev.weir.state.fields.Container.parts;
import static java.util.Objects.requireNonNull;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import java.util.Stack;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.Vector;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentHashMap.KeySetView;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** How the JDK's collections are taken apart and put together, so that they keep their order now and after later changes. */
@SuppressWarnings({"unchecked", "rawtypes", "JdkObsolete"})
final class JdkCollections {
    private final BiConsumer<Class<?>, Container> table;

    private JdkCollections(BiConsumer<Class<?>, Container> table) {
        this.table = table;
    }

    static void addTo(BiConsumer<Class<?>, Container> table) {
        JdkCollections collections = new JdkCollections(table);
        collections.ordered();
        collections.hashed();
        collections.unchangeable();
        collections.views();
    }

    private void ordered() {
        mutable(ArrayList.class, given -> new ArrayList<>());
        mutable(LinkedList.class, given -> new LinkedList<>());
        mutable(ArrayDeque.class, given -> new ArrayDeque<>());
        mutable(Vector.class, given -> new Vector<>());
        mutable(Stack.class, given -> new Stack<>());
        mutable(CopyOnWriteArrayList.class, given -> new CopyOnWriteArrayList<>());
        mutable(ConcurrentLinkedQueue.class, given -> new ConcurrentLinkedQueue<>());
        mutable(ConcurrentLinkedDeque.class, given -> new ConcurrentLinkedDeque<>());
        mutable(LinkedHashSet.class, given -> new LinkedHashSet<>());
        mutable(LinkedHashMap.class, given -> new LinkedHashMap<>(16, 0.75f, part(given, 0)))
                .settings(
                        1, map -> parts(Serial.fields(LinkedHashMap.class, map).get("accessOrder")));
        // Adding a heap's elements in the order of its array moves none, so ties come out as they would have.
        mutable(PriorityQueue.class, given -> new PriorityQueue<>((Comparator) given[0]))
                .settings(1, queue -> parts(((PriorityQueue) queue).comparator()));
        mutable(TreeSet.class, given -> new TreeSet<>((Comparator) given[0]))
                .settings(1, set -> parts(((TreeSet) set).comparator()));
        mutable(TreeMap.class, given -> new TreeMap<>((Comparator) given[0]))
                .settings(1, map -> parts(((TreeMap) map).comparator()));
        mutable(ConcurrentSkipListMap.class, given -> new ConcurrentSkipListMap<>((Comparator) given[0]))
                .settings(1, map -> parts(((ConcurrentSkipListMap) map).comparator()));
        mutable(EnumMap.class, given -> new EnumMap((Class) given[0]))
                .settings(1, map -> parts(Serial.fields(EnumMap.class, map).get("keyType")))
                .unordered();
        Container enumSet = mutable(EnumSet.class, given -> EnumSet.noneOf((Class) given[0]))
                .settings(1, set -> parts(elementTypeOf((EnumSet) set)))
                .unordered();
        table.accept(Names.load("java.util.RegularEnumSet", null), enumSet);
        table.accept(Names.load("java.util.JumboEnumSet", null), enumSet);
    }

    /** With a table of the same size, adding in the order of iteration gives the same order again. */
    private void hashed() {
        mutable(HashMap.class, given -> HashTables.newMap(part(given, 0), part(given, 1)))
                .settings(2, map -> HashTables.settingsOfMap((Map) map))
                .adjusted((map, given) -> HashTables.grow((Map) map, part(given, 0)))
                .unordered();
        mutable(HashSet.class, given -> new HashSet<>(part(given, 0), part(given, 1)))
                .settings(2, set -> HashTables.settingsOfSet((Set) set))
                .adjusted((set, given) -> HashTables.grow((Set) set, part(given, 0)))
                .unordered();
        mutable(ConcurrentHashMap.class, given -> HashTables.newConcurrentMap(part(given, 0)))
                .settings(1, map -> parts(HashTables.capacityOf(((Map) map).keySet())))
                .adjusted((map, given) -> HashTables.grow((Map) map, part(given, 0)))
                .unordered();
    }

    private void unchangeable() {
        Container list = fixed("List.of", List.class, parts -> List.of(parts), List.of(), List.of(1));
        list.settings(
                1,
                value -> parts(value.getClass() == List.of().getClass()
                        && Boolean.TRUE.equals(
                                Serial.fields(value.getClass(), value).get("allowNulls"))));
        list.create = (given, parts) ->
                Boolean.TRUE.equals(given[0]) ? Arrays.stream(parts).toList() : List.of(parts);
        fixed("Set.of", Set.class, parts -> Set.of(parts), Set.of(), Set.of(1)).unordered();
        fixed("Map.of", Map.class, JdkCollections::mapOf, Map.of(), Map.of(1, 1))
                .unordered();
        fixed("emptyList", List.class, parts -> Collections.emptyList(), Collections.emptyList());
        fixed("emptySet", Set.class, parts -> Collections.emptySet(), Collections.emptySet());
        fixed("emptyMap", Map.class, parts -> Collections.emptyMap(), Collections.emptyMap());
        fixed("singletonList", List.class, parts -> Collections.singletonList(parts[0]), Collections.singletonList(1));
        fixed("singleton", Set.class, parts -> Collections.singleton(parts[0]), Collections.singleton(1));
        fixed(
                "singletonMap",
                Map.class,
                parts -> Collections.singletonMap(parts[0], parts[1]),
                Collections.singletonMap(1, 1));
    }

    /** A view is stored as what it shows, so it still follows a field that holds the same. */
    private void views() {
        wrapper("unmodifiableCollection", Collection.class, Collections::unmodifiableCollection, new ArrayList<>());
        wrapper("unmodifiableList", List.class, Collections::unmodifiableList, new ArrayList<>(), new LinkedList<>());
        wrapper("unmodifiableSet", Set.class, Collections::unmodifiableSet, new HashSet<>());
        wrapper("unmodifiableSortedSet", SortedSet.class, Collections::unmodifiableSortedSet, new TreeSet<>());
        wrapper("unmodifiableMap", Map.class, Collections::unmodifiableMap, new HashMap<>());
        wrapper("unmodifiableSortedMap", SortedMap.class, Collections::unmodifiableSortedMap, new TreeMap<>());
        wrapper("synchronizedList", List.class, Collections::synchronizedList, new ArrayList<>(), new LinkedList<>());
        wrapper("synchronizedSet", Set.class, Collections::synchronizedSet, new HashSet<>());
        wrapper("synchronizedMap", Map.class, Collections::synchronizedMap, new HashMap<>());

        Container asList = new Container(
                        "asList",
                        List.class,
                        list -> parts(Serial.fields(list.getClass(), list).get("a")))
                .built(parts -> Arrays.asList((Object[]) parts[0]));
        asList.viewed = list -> new Declared(Object[].class, list.arguments());
        table.accept(Arrays.asList().getClass(), asList);

        Container keys = new Container("keySet", Set.class, set -> parts(((KeySetView) set).getMap()))
                .settings(1, set -> parts(((KeySetView) set).getMappedValue()));
        keys.create = (given, parts) -> {
            ConcurrentHashMap map = part(parts, 0);
            return given[0] == null ? map.keySet() : map.keySet(given[0]);
        };
        keys.viewed = set -> new Declared(Map.class, set.arguments());
        table.accept(KeySetView.class, keys);
    }

    private Container mutable(Class<?> type, Function<@Nullable Object[], Object> empty) {
        Container container = collection(type.getSimpleName(), type).filled(empty, JdkCollections::fill);
        table.accept(type, container);
        return container;
    }

    private Container fixed(String tag, Class<?> type, Function<@Nullable Object[], Object> from, Object... samples) {
        Container container = collection(tag, type).built(from);
        for (Object sample : samples) {
            table.accept(sample.getClass(), container);
        }
        return container;
    }

    private static Container collection(String tag, Class<?> type) {
        Container container = new Container(tag, type, JdkCollections::contentsOf);
        container.hasKeys = container.family() != Collection.class || type == PriorityQueue.class;
        return container;
    }

    private <T> void wrapper(String tag, Class<T> type, UnaryOperator<T> wrap, T... samples) {
        Class<?> root = requireNonNull(wrap.apply(samples[0])).getClass();
        while (root.getSuperclass() != Object.class) {
            root = requireNonNull(root.getSuperclass());
        }
        Class<?> holder = root;
        String field = Map.class.isAssignableFrom(type) ? "m" : "c";
        Container container = new Container(
                        tag, type, view -> parts(Serial.fields(holder, view).get(field)))
                .built(parts -> requireNonNull(wrap.apply(type.cast(part(parts, 0)))));
        container.viewed = UnaryOperator.identity();
        for (T sample : samples) {
            table.accept(requireNonNull(wrap.apply(sample)).getClass(), container);
        }
    }

    private static @Nullable Object[] contentsOf(Object collection) {
        if (!(collection instanceof Map<?, ?> map)) {
            return ((Collection<?>) collection).toArray();
        }
        // In one step, since an effect's thread may change the size of a concurrent map.
        Object[] entries = map.entrySet().toArray();
        @Nullable Object[] parts = new Object[2 * entries.length];
        for (int i = 0; i < entries.length; i++) {
            parts[2 * i] = ((Map.Entry) entries[i]).getKey();
            parts[2 * i + 1] = ((Map.Entry) entries[i]).getValue();
        }
        return parts;
    }

    private static void fill(Object collection, @Nullable Object[] parts) {
        if (collection instanceof Map map) {
            map.clear();
            for (int i = 0; i < parts.length; i += 2) {
                map.put(parts[i], parts[i + 1]);
            }
        } else {
            ((Collection) collection).clear();
            ((Collection) collection).addAll(Arrays.asList(parts));
        }
    }

    private static Object mapOf(@Nullable Object[] parts) {
        Map.Entry[] entries = new Map.Entry[parts.length / 2];
        Arrays.setAll(entries, i -> Map.entry(part(parts, 2 * i), part(parts, 2 * i + 1)));
        return Map.ofEntries(entries);
    }

    private static Class<?> elementTypeOf(EnumSet set) {
        Iterator<Enum> some = (set.isEmpty() ? EnumSet.complementOf(set) : set).iterator();
        if (!some.hasNext()) {
            throw Mismatch.unstorable("an EnumSet of an enum without constants");
        }
        return some.next().getDeclaringClass();
    }
}
