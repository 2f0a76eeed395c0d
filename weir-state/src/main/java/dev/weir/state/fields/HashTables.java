package dev.weir.state.fields;

import static dev.weir.state.fields.Container.parts;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.Spliterator;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntConsumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads and reproduces the size of a hash table, on which its order of iteration depends. */
final class HashTables {
    private static final float LOAD_FACTOR = 0.75f;

    private HashTables() {}

    /** Returns the capacity and the load factor. A capacity of 0 is that of a new map, which {@code putAll} may yet size. */
    static @Nullable Object[] settingsOfMap(Map<?, ?> map) {
        Map<String, @Nullable Object> fields = Serial.fields(HashMap.class, map);
        int capacity = capacityOf(map.keySet());
        // Until there is a table, the threshold holds the capacity that it will have.
        return parts(
                capacity > 1 || !map.isEmpty() ? (Object) capacity : fields.get("threshold"), fields.get("loadFactor"));
    }

    static @Nullable Object[] settingsOfSet(Set<?> set) {
        return Serial.written(HashSet.class, set).numbers.subList(0, 2).toArray();
    }

    /** The spliterator of a hash table halves its buckets, whatever is in them. Returns 1 if there is no table yet. */
    static int capacityOf(Set<?> keys) {
        int capacity = 1;
        for (Spliterator<?> buckets = keys.spliterator(); buckets.trySplit() != null; ) {
            capacity *= 2;
        }
        return capacity;
    }

    static Object newMap(int capacity, float loadFactor) {
        return capacity == 0 && loadFactor == LOAD_FACTOR ? new HashMap<>() : new HashMap<>(capacity, loadFactor);
    }

    static Object newConcurrentMap(int capacity) {
        Map<Object, Object> map = capacity == 1 ? new ConcurrentHashMap<>() : new ConcurrentHashMap<>(capacity - 1, 1);
        grow(map, capacity);
        return map;
    }

    /** Empties a map, and makes its table as large as a stored one was. No table can be made smaller. */
    static void grow(Map<Object, Object> map, int capacity) {
        map.clear();
        if (map instanceof HashMap<?, ?> plain
                && capacity > 1
                && capacity < 16
                && settingsOfMap(plain)[0] instanceof Integer now
                && now == 0) {
            // Only putAll gives a new map less than the default capacity.
            map.putAll(IntStream.range(0, (int) (capacity * LOAD_FACTOR))
                    .boxed()
                    .collect(Collectors.toMap(key -> key, key -> key)));
        }
        grow(map.keySet(), key -> map.put(key, key), capacity);
    }

    static void grow(Set<Object> set, int capacity) {
        set.clear();
        grow(set, set::add, capacity);
    }

    private static void grow(Set<Object> keys, IntConsumer add, int capacity) {
        for (int key = 0; capacityOf(keys) < capacity; key++) {
            add.accept(key);
        }
        keys.clear();
    }
}
