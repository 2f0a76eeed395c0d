package dev.weir.schema;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** A {@link Map} with keys of any type that has equality. */
final class MapShape extends Shape {
    /** The maps whose order may differ from one JVM to the next. */
    private static final Set<Class<?>> UNORDERED =
            Set.of(HashMap.class, ConcurrentHashMap.class, Map.of(1, 1, 2, 2).getClass());

    /** These have an order if the map that they wrap has one. */
    private static final Set<Class<?>> WRAPPERS = Set.of(
            Collections.unmodifiableMap(new HashMap<>()).getClass(),
            Collections.synchronizedMap(new HashMap<>()).getClass());

    final Shape key;
    final Shape value;

    MapShape(Shape key, Shape value) {
        super(Kind.MAP, Map.class);
        this.key = key;
        this.value = value;
    }

    /** Returns the entries in the map's own order or, if it has none, by key, so that every JVM writes the same. */
    Collection<? extends Map.Entry<?, ?>> entries(Map<?, ?> map) {
        Limits.checkElements(map.size());
        if (WRAPPERS.contains(map.getClass())
                ? map.keySet().spliterator().hasCharacteristics(Spliterator.ORDERED)
                : !UNORDERED.contains(map.getClass())) {
            return map.entrySet();
        }
        boolean natural =
                Comparable.class.isAssignableFrom(key.javaClass) && key.parts().isEmpty();
        Map<Object, Map.Entry<?, ?>> sorted = new TreeMap<>();
        for (Map.Entry<?, ?> entry : map.entrySet()) {
            sorted.put(natural ? key.cast(entry.getKey()) : PositionalText.format(key, entry.getKey()), entry);
        }
        if (sorted.size() < map.size()) {
            throw duplicateKey();
        }
        return sorted.values();
    }

    static InvalidValueException duplicateKey() {
        return new InvalidValueException("the map has this key twice; keep one entry");
    }

    @Override
    List<Shape> parts() {
        return List.of(key, value);
    }

    @Override
    SchemaType describe(GraphBuilder graph) {
        return new SchemaType.MapType(key.describe(graph), value.describe(graph));
    }
}
