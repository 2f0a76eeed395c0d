package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayDeque;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** An agent that is stored and read back at random moments goes on as one that never is. */
class OrderPropertiesTest {
    record Job(int rank, int id) implements Comparable<Job> {
        @Override
        public int compareTo(Job other) {
            return Integer.compare(rank, other.rank);
        }
    }

    static final class Tables {
        final List<Map<String, Integer>> maps = List.of(
                new HashMap<>(),
                new HashMap<>(2, 0.5f),
                new ConcurrentHashMap<>(),
                new LinkedHashMap<>(4, 0.75f, true),
                new TreeMap<>(Comparator.reverseOrder()));
        final List<Collection<Job>> collections = List.of(
                new HashSet<>(),
                new HashSet<>(1, 1f),
                new PriorityQueue<>(),
                new ArrayDeque<>(),
                ConcurrentHashMap.newKeySet());

        void step(long seed) {
            Random random = new Random(seed);
            int kind = random.nextInt(20);
            int key = random.nextInt(200);
            Job job = new Job(key % 5, key);
            for (Map<String, Integer> map : maps) {
                switch (kind) {
                    case 0 -> map.clear();
                    case 1, 2 -> map.putAll(new TreeMap<>(Map.of("p" + key, 1, "q" + key, 2)));
                    case 3, 4 -> map.keySet().stream().findFirst().ifPresent(map::remove);
                    case 5, 6 -> map.keySet().stream().findFirst().ifPresent(map::get);
                    default -> map.put("k" + key, key);
                }
            }
            for (Collection<Job> collection : collections) {
                switch (kind) {
                    case 0 -> collection.clear();
                    case 1, 2, 3 -> collection.stream().findFirst().ifPresent(collection::remove);
                    default -> collection.add(job);
                }
            }
        }

        @Override
        public String toString() {
            return maps + " " + collections;
        }
    }

    @Property(tries = 60, seed = "14")
    void iteratesAsIfNeverStored(@ForAll long seed, @ForAll boolean inPlace) {
        Random random = new Random(seed);
        Tables model = new Tables();
        Tables agent = new Tables();
        FieldCodec codec = FieldCodec.of(Tables.class, false);
        for (int i = 0; i < 80; i++) {
            if (random.nextInt(4) == 0) {
                agent = inPlace ? Box.reload(agent, new Tables()) : Box.copy(agent);
                assertThat(codec.captureFields(agent)).isEqualTo(codec.captureFields(model));
            }
            long step = random.nextLong();
            model.step(step);
            agent.step(step);
            assertThat(agent).hasToString(model.toString());
        }
    }
}
