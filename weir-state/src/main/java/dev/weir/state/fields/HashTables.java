package dev.weir.state.fields;

import static dev.weir.state.fields.Container.parts;

import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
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

    /** The JDK turns a longer chain into a tree. */
    private static final int CHAIN_MAX = 8;

    private HashTables() {}

    /** Refuses a table with a bucket that is a tree, whose order depends on all that was ever added and removed. */
    static void requireShortChains(Object table, @Nullable Object[] settings, @Nullable Object[] contents) {
        int step = table instanceof Map ? 2 : 1;
        if (contents.length <= CHAIN_MAX * step || settings.length == 0 || !(settings[0] instanceof Integer capacity)) {
            return;
        }
        // The keys of one bucket follow each other.
        int previous = -1;
        for (int i = 0, length = 0; i < contents.length; i += step) {
            int hash = Objects.hashCode(contents[i]);
            int bucket = (hash ^ (hash >>> 16)) & (capacity - 1);
            length = bucket == previous ? length + 1 : 1;
            previous = bucket;
            if (length > CHAIN_MAX) {
                throw new Mismatch(
                        "holds a " + table.getClass().getName() + " in which more than " + CHAIN_MAX
                                + " keys collide, so that its order cannot be stored. Use a LinkedHashMap or LinkedHashSet, or give the keys a better hashCode",
                        null);
            }
        }
    }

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
