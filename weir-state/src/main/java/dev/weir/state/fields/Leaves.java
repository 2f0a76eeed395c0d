package dev.weir.state.fields;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A multiset of the strings, numbers and constants in images, whatever objects and collections they lie in. */
final class Leaves {
    /** How often there is a leaf with each digest. */
    private final Map<Integer, Integer> counts = new HashMap<>();

    /** Null and an empty collection count as the same leaf. */
    void add(@Nullable Object image) {
        Set<Object> seen = Collections.newSetFromMap(new IdentityHashMap<>());
        List<@Nullable Object> ahead = new ArrayList<>();
        for (ahead.add(image); !ahead.isEmpty(); ) {
            Object next = ahead.removeLast();
            if (!Image.isNode(next)) {
                counts.merge(Digests.of(next), 1, Integer::sum);
            } else if (next instanceof Object[] node && seen.add(node)) {
                int first = Image.firstPart(node);
                if (first == node.length) {
                    ahead.add(null);
                }
                for (int i = first; i < node.length; i++) {
                    ahead.add(node[i]);
                }
            }
        }
    }

    /** Removes the leaves of an image and returns true, if all of them are here. */
    boolean take(@Nullable Object image) {
        Leaves wanted = new Leaves();
        wanted.add(image);
        if (wanted.counts.entrySet().stream()
                .anyMatch(leaf -> counts.getOrDefault(leaf.getKey(), 0) < leaf.getValue())) {
            return false;
        }
        wanted.counts.forEach((leaf, count) -> counts.merge(leaf, -count, Integer::sum));
        return true;
    }
}
