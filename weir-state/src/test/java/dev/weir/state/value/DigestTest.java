package dev.weir.state.value;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Binary;
import dev.weir.api.Result;
import dev.weir.api.Secret;
import java.math.BigDecimal;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.AbstractList;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnnecessaryStringBuilder", "IdentityHashMapUsage"}) // Both are data under test.
class DigestTest {
    record Order(String item, int count) {
        @Override
        public String item() {
            throw new AssertionError("The digest ran the application's code");
        }
    }

    record Link(@Nullable Link next) {}

    private static final List<Object> DATA = List.of(
            1,
            2L,
            1.5,
            'a',
            "Aa",
            "BB",
            new StringBuilder("text"),
            DayOfWeek.MONDAY,
            new BigDecimal("1.0"),
            new BigDecimal("1.00"),
            Instant.EPOCH,
            new UUID(1, 2),
            URI.create("urn:a"),
            Optional.empty(),
            Optional.of("a"),
            new Order("tea", 1),
            new Order("tea", 2),
            Result.ok("a"),
            Result.err("a"),
            Binary.of(new byte[] {1}),
            new byte[] {0, 31},
            new int[] {1, 0},
            new String[] {"a", "c"},
            List.of("a", "b"),
            List.of("b", "a"),
            Set.of("a", "b", "c"),
            Set.of(DayOfWeek.MONDAY, DayOfWeek.FRIDAY),
            Map.of("a", 1, "b", 2),
            Map.of("a", 2, "b", 1));

    private static Supplier<Object> capturing(@Nullable Object first, @Nullable Object second) {
        return () -> first + "" + second;
    }

    private static int digest(@Nullable Object value) {
        return Captures.digest(capturing(value, null), _ -> false);
    }

    /** Journals hold digests: if this one changes, agents that a release stored will pause. */
    @Test
    void isTheSameInEveryJvmAndRelease() {
        assertThat(List.of(digest(DATA), digest(null), digest(Collections.nCopies(300_000, "ab".repeat(50)))))
                .containsExactly(-1206606681, 1, 1685830302);
    }

    @Test
    void differsWithTheData() {
        assertThat(DATA.stream().map(DigestTest::digest))
                .doesNotHaveDuplicates()
                .doesNotContain(0, digest(null));
    }

    @Test
    void readsEveryKindOfMap() {
        Map<DayOfWeek, Integer> map = Map.of(DayOfWeek.MONDAY, 1);

        assertThat(List.of(
                        new EnumMap<>(map),
                        new TreeMap<>(map),
                        new IdentityHashMap<>(map),
                        Collections.singletonMap(DayOfWeek.MONDAY, 1)))
                .allMatch(each -> digest(each) == digest(map));
    }

    @Test
    void seesThroughFunctionsOfEveryKind() {
        String item = String.valueOf(42);
        Supplier<String> anonymous = new Supplier<>() {
            @Override
            public String get() {
                return item;
            }
        };

        assertThat(List.of(anonymous, capturing(capturing(null, item), this)))
                .allMatch(function -> Captures.digest(function, _ -> false) == digest(item));
        assertThat(digest(capturing("a", "b"))).isNotEqualTo(digest(capturing("b", "a")));
    }

    @Test
    void passesOverWhatAReplayMayFindChanged() {
        List<String> own = new AbstractList<>() {
            @Override
            public String get(int index) {
                throw new AssertionError("The digest ran the application's code");
            }

            @Override
            public int size() {
                return get(0).length();
            }
        };

        assertThat(List.of(
                        new Object(),
                        new AtomicInteger(3),
                        new ConcurrentHashMap<>(Map.of(1, 2)),
                        Secret.of("key", "value"),
                        Collections.unmodifiableList(own),
                        own))
                .allMatch(each -> digest(each) == digest(null));
        assertThat(Captures.digest(capturing("skipped", "a"), "skipped"::equals))
                .isEqualTo(digest("a"));
    }

    @Test
    void endsOnCyclesAndLongChains() {
        List<Object> cycle = new ArrayList<>();
        cycle.addAll(List.of(cycle, cycle, capturing(cycle, cycle)));
        Link chain = null;
        for (int i = 0; i < 100_000; i++) {
            chain = new Link(chain);
        }

        assertThat(digest(cycle)).isNotZero();
        assertThat(digest(chain)).isNotZero();
    }

    @Test
    void aLargeSetCountsTheSameInAnyOrder() {
        for (int size : new int[] {50_000, 300_000}) {
            List<List<Integer>> elements = IntStream.range(0, size)
                    .mapToObj(i -> Collections.nCopies(1 + i % 9, i))
                    .toList();

            assertThat(digest(new LinkedHashSet<>(elements)))
                    .isEqualTo(digest(new LinkedHashSet<>(elements.reversed())));
        }
    }

    @Test
    void isUnknownIfTheDataChangesMeanwhile() {
        List<String> changing = new ArrayList<>(List.of("a", "b"));

        assertThat(Captures.digest(capturing(changing, null), value -> value.equals("a") && !changing.add("c")))
                .isZero();
    }

    @Property(tries = 200, seed = "1")
    void dependsOnTheContentsAndNotOnTheCollection(@ForAll Map<String, List<Long>> data, @ForAll long extra) {
        Map<String, List<Long>> reversed = new LinkedHashMap<>();
        new TreeSet<>(data.keySet())
                .reversed()
                .forEach(key -> reversed.put(key, List.copyOf(data.getOrDefault(key, List.of()))));
        Map<String, List<Long>> changed = new HashMap<>(data);
        changed.merge(
                data.keySet().stream().findFirst().orElse(""),
                List.of(extra),
                (old, more) -> Stream.concat(old.stream(), more.stream()).toList());

        assertThat(digest(new HashMap<>(data)))
                .isEqualTo(digest(reversed))
                .isEqualTo(digest(Map.copyOf(data)))
                .isNotEqualTo(digest(changed));
    }
}
