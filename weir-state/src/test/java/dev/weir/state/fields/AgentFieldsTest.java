package dev.weir.state.fields;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.weir.api.AgentStream;
import dev.weir.api.Durable;
import dev.weir.api.Effect;
import dev.weir.api.Pending;
import dev.weir.api.Retry;
import dev.weir.api.Snapshotted;
import java.io.Reader;
import java.io.StringReader;
import java.io.StringWriter;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.nio.charset.StandardCharsets;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.IntSupplier;
import java.util.function.Supplier;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

@SuppressWarnings({"UnusedVariable", "FieldCanBeStatic", "UnnecessaryLambda"})
class AgentFieldsTest {
    @Retention(RetentionPolicy.RUNTIME)
    @interface Autowired {}

    static final class Stateless {
        final String prompt = "Be brief";
        final List<String> words = List.of("a");
        final Effect effect = Durable.effect("e").retry(Retry.attempts(2).when(failure -> true));
        final Pattern pattern = Pattern.compile("a");
        final DateTimeFormatter format = DateTimeFormatter.ISO_DATE;
        final org.slf4j.Logger log = org.slf4j.LoggerFactory.getLogger(Stateless.class);
        final Supplier<String> name = this::toString;
        final Comparator<String> order = Comparator.comparingInt(String::length).thenComparing(String::trim);
        final Object lock = new Object();
        transient Thread helper = Thread.currentThread();
    }

    static final class Counter {
        int count;
        long total;
    }

    static final class Busy {
        final String prompt;
        final List<String> seen = new ArrayList<>();
        final Consumer<String> note = seen::add;
        final int[] counts = new int[2];
        final TreeSet<String> byLength = new TreeSet<>(Comparator.comparingInt(String::length));
        final Inner inner = new Inner();
        final Object none = new Object();
        final Map<String, Integer> recent;
        Object current = none;
        List<String> other = new ArrayList<>();

        @Nullable
        AgentStream<String> running;

        int asked;

        final class Inner {
            final StringBuilder text = new StringBuilder();
            final IntSupplier next = () -> ++asked;
        }

        Busy(String prompt, int max) {
            this.prompt = prompt;
            recent = new LinkedHashMap<>(16, 0.75f, true) {
                @Override
                protected boolean removeEldestEntry(Map.Entry<String, Integer> eldest) {
                    return size() > max;
                }
            };
        }
    }

    static final class HiddenState {
        final IntSupplier next = new AtomicInteger()::incrementAndGet;
    }

    static class Base {
        final List<String> own;
        final List<String> shared;

        Base(List<String> own, List<String> shared) {
            this.own = own;
            this.shared = requireNonNull(shared, "shared");
        }
    }

    static final class Injected extends Base {
        @Autowired
        Object late = Thread.currentThread();

        Thread worker;
        int budget;
        List<String> alias;

        Injected(List<String> shared, int budget) {
            super(new ArrayList<>(), shared);
            this.budget = budget;
        }

        @Autowired
        void setWorker(Thread worker) {
            this.worker = worker;
        }

        void spend() {
            budget--;
        }
    }

    public static final class Pad implements Snapshotted<Pad.State> {
        public record State(String text) {}

        StringWriter text = new StringWriter();
        String note = "unset";
        Reader forgotten;
        int edits;

        @Override
        public State snapshot() {
            return new State(text.toString());
        }

        @Override
        public void restore(State state) {
            write(state.text());
        }

        void write(String more) {
            text.write(more);
            edits++;
        }
    }

    public static final class Aliased implements Snapshotted<Pad.State> {
        StringBuilder text = new StringBuilder();
        final List<StringBuilder> all = new ArrayList<>(List.of(text));

        @Override
        public Pad.State snapshot() {
            return new Pad.State(text.toString());
        }

        @Override
        public void restore(Pad.State state) {
            text = new StringBuilder(state.text());
        }
    }

    static final class Faulty {
        record Entry(String name, Reader reader) {}

        final List<Entry> entries = new ArrayList<>();
        Runnable callback;
        Map<String, Pending<String>> waits;
    }

    @Test
    void storesNothingOfAStatelessAgent() {
        FieldCodec codec = FieldCodec.of(Stateless.class, false);
        assertThat(codec.capture(new Stateless(), List.of())).isEmpty();
        assertThat(codec.findings()).isEmpty();
    }

    @Test
    void storesASmallStateInFewBytes() {
        assertThat(FieldCodec.of(Counter.class, false).capture(new Counter(), List.of()))
                .hasSizeLessThan(48);
    }

    @Test
    void fillsFinalFieldsInPlace() {
        Busy agent = new Busy("old", 2);
        agent.note.accept("a");
        agent.counts[1] = 4;
        agent.byLength.addAll(List.of("ccc", "z"));
        agent.inner.text.append(agent.inner.next.getAsInt());
        agent.recent.put("x", 1);
        agent.recent.put("y", 2);
        var _ = agent.recent.get("x");

        Busy fresh = new Busy("new", 2);
        List<Object> kept =
                List.of(fresh.seen, fresh.counts, fresh.byLength, fresh.inner, fresh.inner.text, fresh.recent);
        FieldCodec codec = FieldCodec.of(Busy.class, false);
        assertThat(kept).allMatch(value -> codec.keepsIdentity(fresh, value));
        assertThat(codec.keepsIdentity(fresh, fresh.other)).isFalse();
        assertThat(codec.findings()).isEmpty();

        List<Object> carried = codec.restore(fresh, codec.capture(agent, List.of(agent.other, agent.seen, agent)));
        assertThat(kept)
                .usingElementComparator((a, b) -> a == b ? 0 : 1)
                .containsExactly(fresh.seen, fresh.counts, fresh.byLength, fresh.inner, fresh.inner.text, fresh.recent);
        assertThat(carried)
                .usingElementComparator((a, b) -> a == b ? 0 : 1)
                .containsExactly(fresh.other, fresh.seen, fresh);
        assertThat(codec.digests(fresh))
                .isEqualTo(codec.digests(agent))
                .containsKeys("seen", "recent", "inner")
                .doesNotContainKey("prompt");
        fresh.note.accept("b");
        fresh.byLength.add("mm");
        fresh.recent.put("z", 3);
        assertThat(fresh.prompt).isEqualTo("new");
        assertThat(fresh.current).isSameAs(fresh.none);
        assertThat(fresh.seen).containsExactly("a", "b");
        assertThat(fresh.counts).containsExactly(0, 4);
        assertThat(fresh.byLength).containsExactly("z", "mm", "ccc");
        assertThat(fresh.inner.text.toString() + fresh.inner.next.getAsInt()).isEqualTo("12");
        assertThat(fresh.recent.keySet()).containsExactly("x", "z");
    }

    @Test
    void restoresFieldsAgainAndAgain() {
        Busy agent = new Busy("p", 2);
        FieldCodec codec = FieldCodec.of(Busy.class, false);
        agent.seen.add("a");
        byte[] stored = codec.captureFields(agent);
        for (int i = 0; i < 2; i++) {
            agent.seen.add("b");
            agent.asked = 3;
            agent.running = AgentStream.of("x");
            codec.restoreFields(agent, stored);
            assertThat(codec.captureFields(agent)).isEqualTo(stored);
        }
    }

    @Test
    void refusesALambdaThatHidesState() {
        assertThatThrownBy(() -> FieldCodec.of(HiddenState.class, false).captureFields(new HiddenState()))
                .hasMessageStartingWith("its field next holds a lambda");
    }

    @Test
    void leavesInjectedObjectsAlone() {
        FieldCodec codec = FieldCodec.of(Injected.class, true);
        Injected agent = new Injected(new ArrayList<>(List.of("old")), 5);
        agent.own.add("mine");
        agent.alias = agent.shared;
        agent.spend();
        agent.setWorker(Thread.currentThread());
        Injected fresh = new Injected(new ArrayList<>(List.of("new")), 5);
        codec.restoreFields(fresh, codec.captureFields(agent));
        assertThat(fresh.shared).containsExactly("new").isSameAs(fresh.alias);
        assertThat(fresh.own).containsExactly("mine");
        assertThat(fresh.budget).isEqualTo(4);
        assertThat(codec.isUnmanaged(fresh, fresh.shared)).isTrue();
        assertThat(codec.isUnmanaged(fresh, fresh.own)).isFalse();
    }

    @Test
    void storesWhatASnapshotLeavesOut() {
        Pad pad = new Pad();
        pad.write("ab");
        pad.write("c");
        pad.note = "kept";
        Pad copy = Box.reload(pad, new Pad());
        assertThat(copy.text + " " + copy.note + " " + copy.edits).isEqualTo("abc kept 2");

        pad.forgotten = new StringReader("");
        assertThatThrownBy(() -> Box.reload(pad, new Pad()))
                .hasMessageStartingWith("its field forgotten holds a java.io.StringReader");
        assertThatThrownBy(() -> Box.reload(new Aliased(), new Aliased()))
                .hasMessageStartingWith("its field text shares an object");
    }

    @Test
    void restoresASnapshotOfFormat1() {
        Pad pad = new Pad();
        byte[] json = "{\"text\":\"old\"}".getBytes(StandardCharsets.UTF_8);
        FieldCodec.of(Pad.class, false).restoreSnapshot(pad, json);
        assertThat(pad.text).hasToString("old");
        assertThatThrownBy(() -> Box.CODEC.restoreSnapshot(new Box(1), json))
                .hasMessageContaining("no longer implements Snapshotted");
    }

    @Test
    void findsUnstorableDeclarations() {
        assertThat(FieldCodec.of(Faulty.class, false).findings())
                .map(finding -> finding.substring(0, finding.indexOf(',')))
                .containsExactly(
                        "its field callback holds a java.lang.Runnable",
                        "its field entries holds a java.io.Reader",
                        "its field waits holds a dev.weir.api.Pending");
    }
}
