package dev.weir.state.fields;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.langchain4j.agent.tool.ToolExecutionRequest;
import dev.langchain4j.data.message.AiMessage;
import dev.langchain4j.data.message.ImageContent;
import dev.langchain4j.data.message.SystemMessage;
import dev.langchain4j.data.message.ToolExecutionResultMessage;
import dev.langchain4j.data.message.UserMessage;
import dev.weir.api.AgentStream;
import dev.weir.api.Binary;
import dev.weir.api.Result;
import dev.weir.api.Secret;
import dev.weir.api.Text;
import dev.weir.api.UByte;
import dev.weir.api.ULong;
import java.io.IOException;
import java.io.InputStream;
import java.io.Serializable;
import java.io.StringReader;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.MathContext;
import java.net.URI;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.MonthDay;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.Period;
import java.time.Year;
import java.time.YearMonth;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.Comparator;
import java.util.Currency;
import java.util.Date;
import java.util.EnumMap;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.LinkedList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Random;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.Vector;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"JdkObsolete", "JavaUtilDate"})
class ValuesTest {
    enum Color {
        RED,
        GREEN {},
        BLUE
    }

    record Line(String name, int count, Optional<Color> color) {}

    record Doubled(int value) {
        Doubled {
            value *= 2;
        }
    }

    record Copied(List<String> names) {
        Copied {
            names = List.copyOf(names);
        }
    }

    record Guarded(List<String> names) {
        Guarded {
            names = new ArrayList<>(names);
        }
    }

    record ByLength() implements Comparator<String> {
        @Override
        public int compare(String a, String b) {
            return Integer.compare(a.length(), b.length());
        }
    }

    static final class Node {
        static final Node END = new Node();

        int id;
        Node next;
        Set<Node> fixed;
        final Set<Node> friends = new HashSet<>();

        @Override
        public boolean equals(Object other) {
            return other instanceof Node node && node.id == id;
        }

        @Override
        public int hashCode() {
            return id;
        }
    }

    static final class OwnForm implements Serializable {
        int count;

        private Object writeReplace() {
            return count;
        }
    }

    static List<Object> samples() {
        return Arrays.asList(
                null,
                true,
                (byte) -1,
                (short) 2,
                'c',
                3,
                4L << 40,
                1.5f,
                -0.0,
                "",
                "é€\uD800",
                Color.GREEN,
                new BigDecimal("1.50"),
                new BigDecimal("1E+3"),
                BigInteger.TEN.pow(30),
                new UUID(1, -2),
                URI.create("https://example.com/a?b"),
                Locale.CANADA_FRENCH,
                Currency.getInstance("EUR"),
                MathContext.DECIMAL32,
                Instant.MAX,
                Duration.ofMillis(-1500),
                Period.of(1, -2, 3),
                LocalDate.MIN,
                LocalTime.NOON,
                LocalDateTime.MAX,
                OffsetDateTime.MIN,
                OffsetTime.MAX,
                Year.of(12345),
                YearMonth.of(2026, 2),
                MonthDay.of(2, 29),
                ZoneId.of("Europe/Paris"),
                ZoneOffset.UTC,
                DayOfWeek.MONDAY,
                ZonedDateTime.of(2025, 10, 26, 2, 30, 0, 0, ZoneId.of("Europe/Paris"))
                        .withLaterOffsetAtOverlap(),
                new Date(5),
                BitSet.valueOf(new long[] {5}),
                Optional.empty(),
                Optional.of("a"),
                OptionalInt.of(1),
                OptionalLong.empty(),
                OptionalDouble.of(2),
                new int[] {1, 2},
                new String[][] {{"a"}, null},
                new Object[] {1},
                new byte[] {1},
                new char[] {'a'},
                new double[] {1},
                new boolean[] {true},
                new long[0],
                new long[] {Long.MIN_VALUE},
                new short[] {-1},
                new float[] {1.5f},
                "é€😀",
                Binary.of(new byte[] {1}, "image/png"),
                Binary.of(new byte[0]),
                UByte.of(200),
                ULong.of(7),
                Result.ok(),
                Result.err("no"),
                Text.of("a", "en"),
                new Line("a", 1, Optional.of(Color.RED)),
                new Copied(List.of("a")),
                RecordsTest.Point.ORIGIN,
                Stream.<Object>iterate(1, List::of)
                        .skip(Cbor.NESTING_MAX + 1)
                        .findFirst()
                        .orElseThrow(),
                List.of(),
                List.of(1),
                List.of(1, 2, 3),
                Stream.of(1, null).toList(),
                Set.of(1),
                Map.of("a", 1),
                Map.entry(1, 2),
                Collections.emptyList(),
                Collections.emptyMap(),
                Collections.singleton(1),
                Collections.singletonMap(1, null),
                Arrays.asList("a", null),
                new ArrayList<>(List.of(1)),
                new LinkedList<>(List.of(1)),
                new Vector<>(List.of(1)),
                new CopyOnWriteArrayList<>(List.of(1)),
                new LinkedHashSet<>(List.of(2, 1)),
                new TreeMap<>(Map.of(1, 2)),
                new HashMap<>(Map.of("a", 1)),
                new HashSet<>(Set.of("a")),
                new ConcurrentHashMap<>(Map.of(1, 2)),
                ConcurrentHashMap.newKeySet(),
                EnumSet.noneOf(Color.class),
                EnumSet.of(Color.GREEN),
                new EnumMap<>(Map.of(Color.BLUE, 1)),
                Collections.unmodifiableList(new LinkedList<>(List.of(1))),
                Collections.unmodifiableMap(new TreeMap<>(Map.of(1, 2))),
                Collections.synchronizedSet(new HashSet<>(Set.of(1))),
                Collections.unmodifiableSortedSet(new TreeSet<>(Set.of(1))));
    }

    @Test
    void readsBackEqualValuesOfTheSameClass() {
        for (Object value : samples()) {
            Object copy = Box.copy(value);
            assertThat(copy).isEqualTo(value);
            assertThat(value == null || copy.getClass() == value.getClass())
                    .as("class of %s", value)
                    .isTrue();
            assertThat(Box.digestOf(copy)).isEqualTo(Box.digestOf(value));
        }
    }

    /** If this fails, the encoding or a tag has changed, and no stored checkpoint can be read any more. */
    @Test
    void readsTheBytesOfFormat2() throws IOException {
        try (InputStream in = getClass().getResourceAsStream("format-2.bin")) {
            byte[] stored = in.readAllBytes();
            Box box = new Box(null);
            var _ = Box.CODEC.restore(box, stored);
            assertThat(((List<?>) box.value).toArray()).isEqualTo(samples().toArray());
            assertThat(Box.digestOf(box.value)).isEqualTo(162894218);
        }
    }

    @Test
    void storesTheMessagesOfLangChain4j() {
        var request = ToolExecutionRequest.builder()
                .id("1")
                .name("add")
                .arguments("{}")
                .build();
        var messages = List.of(
                SystemMessage.from("s"),
                UserMessage.from("u"),
                UserMessage.from(ImageContent.from("https://example.com/a.png")),
                AiMessage.from("a"),
                AiMessage.from(request),
                ToolExecutionResultMessage.from(request, "3"));
        assertThat(Box.copy(messages)).isEqualTo(messages);
    }

    @Test
    void keepsWhatAListAllows() {
        assertThatThrownBy(() -> Box.copy(List.of(1, 2, 3)).contains(null)).isInstanceOf(NullPointerException.class);
        assertThat(Box.copy(Stream.of(1).toList()).contains(null)).isFalse();
    }

    @Test
    void keepsComparators() {
        for (Comparator<String> order : List.<Comparator<String>>of(
                Comparator.naturalOrder(),
                Comparator.reverseOrder(),
                String.CASE_INSENSITIVE_ORDER,
                new ByLength(),
                new ByLength().reversed())) {
            var set = new TreeSet<>(order);
            set.addAll(List.of("bb", "a", "Ccc"));
            var copy = Box.copy(set);
            set.addAll(List.of("A", "zzzz"));
            copy.addAll(List.of("A", "zzzz"));
            assertThat(List.copyOf(copy)).isEqualTo(List.copyOf(set));
        }
    }

    @Test
    void continuesARandomAndKeepsCells() {
        Random random = new Random(7);
        var _ = random.nextInt();
        assertThat(Box.copy(random).nextLong()).isEqualTo(random.nextLong());
        assertThat(Box.copy(new AtomicLong(4))).hasValue(4);
        assertThat(Box.copy(new AtomicReference<>("a"))).hasValue("a");
        assertThat(Box.copy(new StringBuilder("ab"))).hasToString("ab");
    }

    @Test
    void keepsViewsCyclesAndConstants() {
        List<String> list = new ArrayList<>();
        var both = Box.copy(List.of(list, Collections.unmodifiableList(list)));
        both.get(0).add("a");
        assertThat(both.get(1)).containsExactly("a");

        Node a = new Node();
        Node b = new Node();
        a.id = 5;
        b.id = 9;
        a.friends.add(b);
        b.friends.add(a);
        a.next = Node.END;
        Node copy = Box.copy(a);
        assertThat(copy.friends.iterator().next().friends.contains(copy)).isTrue();
        assertThat(copy.next).isSameAs(Node.END);
    }

    @Test
    void refusesWhatWouldNotBeTheSame() {
        Random gaussian = new Random(1);
        var _ = gaussian.nextGaussian();
        Node chain = null;
        for (int i = 0; i <= Recursion.DEPTH_MAX; i++) {
            Node node = new Node();
            node.next = chain;
            chain = node;
        }
        List<Object> inner = new ArrayList<>();
        Result<Object, Object> cycle = Result.ok(inner);
        inner.add(cycle);
        Node hashed = new Node();
        hashed.fixed = Set.of(hashed);
        Guarded guarded = new Guarded(List.of("a"));
        assertThat(Box.copy(List.of(guarded, guarded))).containsExactly(guarded, guarded);
        for (Object value : List.of(
                Secret.of("key", "hunter2"),
                AgentStream.of(1),
                (Runnable) () -> {},
                Thread.currentThread(),
                new StringReader(""),
                new CompletableFuture<>(),
                new ArrayList<>(List.of(1)).subList(0, 1),
                new HashMap<>().keySet(),
                new TreeSet<>(Comparator.comparingInt(String::length)),
                new IdentityHashMap<>(),
                new LinkedHashMap<>() {},
                new Object() {},
                new IllegalStateException(),
                new OwnForm(),
                new Doubled(1),
                gaussian,
                chain,
                cycle,
                hashed,
                List.of(guarded, guarded.names()),
                List.of(guarded.names(), guarded),
                AgentStream.of(1).iterator())) {
            assertThatThrownBy(() -> Box.bytesOf(Optional.of(value)), "%s", value.getClass())
                    .isInstanceOf(StateException.class)
                    .hasMessageStartingWith("its field value holds a")
                    .hasMessageNotContaining("hunter2");
        }
    }

    @Test
    void readsBackTheDeepestThatItStores() throws Exception {
        Object deep = 1;
        for (int i = 0; i < Recursion.DEPTH_MAX; i++) {
            deep = Result.ok(deep);
        }
        Object value = deep;
        var task = new FutureTask<>(() -> Box.CODEC.digests(new Box(Box.copy(value))));
        var _ = Thread.startVirtualThread(task);
        assertThat(task.get()).containsOnlyKeys("value").isEqualTo(Box.CODEC.digests(new Box(value)));
    }

    @Test
    void digestsTellContentApart() {
        assertThat(Stream.of(
                                List.of(1, 2),
                                List.of(2, 1),
                                Map.of(1, 2),
                                Map.of(2, 1),
                                "1",
                                1,
                                0,
                                Color.RED,
                                Color.BLUE,
                                Result.ok(1),
                                Result.err(1),
                                new int[] {1, 3})
                        .map(Box::digestOf))
                .doesNotHaveDuplicates();
        assertThat(Box.digestOf(1)).isEqualTo(Box.digestOf(1L));
        var wide = new HashSet<Integer>(1024);
        wide.addAll(List.of(1, 16));
        assertThat(Box.digestOf(wide)).isEqualTo(Box.digestOf(new HashSet<>(List.of(1, 16))));
    }
}
