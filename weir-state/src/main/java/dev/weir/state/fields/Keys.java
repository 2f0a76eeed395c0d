package dev.weir.state.fields;

import dev.weir.state.value.Immutables;
import java.util.Comparator;
import java.util.HashSet;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.SortedMap;
import java.util.SortedSet;
import org.jspecify.annotations.Nullable;

/** Refuses a collection whose keys have changed since they were added. Built again, it would order or merge them anew. */
final class Keys {
    private Keys() {}

    static void requireInPlace(Object value, @Nullable Object[] contents) {
        boolean isInPlace = switch (value) {
            case SortedSet<?> set -> ascend(set.comparator(), contents, 1);
            case SortedMap<?, ?> map -> ascend(map.comparator(), contents, 2);
            case PriorityQueue<?> queue -> isHeap(queue.comparator(), contents);
            case Set<?> set -> areFound(set, contents, 1);
            case Map<?, ?> map -> areFound(map.keySet(), contents, 2);
            default -> true;
        };
        if (!isInPlace) {
            throw new Mismatch(
                    "holds a " + value.getClass().getName()
                            + " with an element whose hash code or order has changed since it"
                            + " was added, which cannot be stored. Remove an element before you change it, and then add it again",
                    null);
        }
    }

    private static boolean ascend(@Nullable Comparator<?> order, @Nullable Object[] contents, int step) {
        for (int i = step; i < contents.length; i += step) {
            if (compare(order, contents[i - step], contents[i]) >= 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean isHeap(@Nullable Comparator<?> order, @Nullable Object[] contents) {
        for (int i = 1; i < contents.length; i++) {
            if (compare(order, contents[i], contents[(i - 1) / 2]) < 0) {
                return false;
            }
        }
        return true;
    }

    private static boolean areFound(Set<?> keys, @Nullable Object[] contents, int step) {
        boolean mayChange = false;
        for (int i = 0; i < contents.length && !mayChange; i += step) {
            mayChange = !(contents[i] instanceof String) && !Immutables.isImmutable(contents[i]);
        }
        Set<@Nullable Object> distinct = new HashSet<>();
        for (int i = 0; mayChange && i < contents.length; i += step) {
            if (!keys.contains(contents[i]) || !distinct.add(contents[i])) {
                return false;
            }
        }
        return true;
    }

    @SuppressWarnings({"unchecked", "rawtypes"})
    private static int compare(@Nullable Comparator order, @Nullable Object a, @Nullable Object b) {
        return (order != null ? order : Comparator.naturalOrder()).compare(a, b);
    }
}
