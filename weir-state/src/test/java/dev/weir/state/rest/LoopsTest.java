package dev.weir.state.rest;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.Emitter;
import dev.weir.api.Producer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class LoopsTest {
    private static final String ROOM = """
            public class Room implements Function<Input, Producer<Emitter<Object>>> {
                public Producer<Emitter<Object>> apply(Input in) { String prefix = toString();
                    return %s; }
                void serve(Input in, Emitter<Object> out) { for (String s : in) { out.emit(s + total++); } }
                int count(Input in) { in.forEach(s -> total++); return total; }
                synchronized void locked(Input in) { for (String s : in) total++; }
                static void collect(Input in, List<String> all) { for (String s : in) all.add(s); }
                record Box<T>(T value) {}
                int total; long wide; final List<String> seen = new ArrayList<>();
            }""";

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "for (String s : in) { total += s.length(); out.emit(prefix + s); } out.emit(total);",
                "for (String s : in) { StringBuilder b = new StringBuilder(s); for (int i = 0; i < 3; i++) out.emit(b); }",
                "StringBuilder b = new StringBuilder(); out.emit(b); for (String s : in) { b = new StringBuilder(s); out.emit(b); }",
                "long start = wide++; double d = start / 2.0; for (String s : in) out.emit(start + d);",
                "int n = 0; while (n < 3) n++; for (String s : in) out.emit(n); n++; out.emit(n);",
                "var box = new Box<>(Optional.of(prefix)); for (String s : in) out.emit(box);",
                "List<String> words = List.copyOf(seen); for (String s : in) out.emit(words);",
                "Room self = this; var to = out; for (String s : in) to.emit(self.total);",
                "Emitter<String> loud = s -> out.emit(s + prefix); for (String s : in) loud.emit(s);",
                "try (Input all = in.mapped()) { for (String s : all) out.emit(s); } finally { total = 0; }",
                "try (Input all = in.mapped()) { serve(all, out); } out.emit(total);",
                "synchronized (this) { total++; } for (String s : in) { synchronized (this) { total++; } }",
                "for (String s : in) { switch (s) { case \"a\": continue; case \"b\": return; default: total++; } }",
                "var it = in.iterator(); while (it.hasNext()) out.emit(it.next());",
                "in.forEach(out::emit); out.emit(total);",
                "out.emit(in.fold(0, (n, s) -> n + 1));",
                "total = in.fold(0, (n, s) -> n + 1);"
            })
    void aLoopRestsIfItHoldsOnlyWhatIsRebuilt(String body) throws Exception {
        assertThat(obstacle("out -> { " + body + " }", "-g")).isNull();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            long n = 0; for (String s : in) n += 2; out.emit(n);                              | the variable n lives
            String last = ""; for (String s : in) { out.emit(last); last = s; }               | the variable last lives
            int n = 0; try { for (String s : in) n = 1; } catch (Error e) { out.emit(n); }    | the variable n lives
            var b = new StringBuilder(); for (String s : in) out.emit(b.append(s));           | the variable b lives
            int[] n = {0}; in.forEach(out::emit); out.emit(n);                                | the variable n lives
            List<String> all = seen; for (String s : in) all.add(s);                          | the variable all lives
            var all = List.of(new int[1], new int[1]); for (String s : in) out.emit(all);     | the variable all lives
            var box = new Box<>(seen); for (String s : in) out.emit(box);                     | the variable box lives
            Object o = total > 0 ? out : new int[1]; for (String s : in) out.emit(o);         | the variable o lives
            Object a = out; for (String s : in) { out.emit(a); a = this; }                    | the variable a lives
            int[] n = {0}; Emitter<String> e = s -> n[0]++; for (String s : in) e.emit(s);    | the variable e lives
            collect(in, new ArrayList<>());                                                   | the variable all lives
            var b = new StringBuilder(); serve(in, out); out.emit(b);                         | the variable b lives
            new Room().serve(in, out);                                                        | an object of Room lives
            synchronized (this) { for (String s : in) total++; }                              | a lock is held
            synchronized (this) { synchronized (out) { total++; } serve(in, out); }           | a lock is held
            locked(in);                                                                       | a lock is held
            total += count(in);                                                               | an unfinished expression
            do { serve(in, out); } while (total < 0);                                         | inside another loop
            for (Input each : List.of(in)) for (String s : each) total++;                     | inside another loop
            AgentStream.of(1, 2).forEach(n -> serve(in, out));                                | inside a function
            var it = in.iterator(); while (it.hasNext()) out.emit(it.next() + it.next());     | cannot be resumed
            var it = in.iterator(); while (it.hasNext()) { total++; out.emit(it.next()); }    | cannot be resumed
            var it = in.iterator(); out.emit(it); while (it.hasNext()) out.emit(it.next());   | cannot be resumed
            """)
    void anythingElseIsNamed(String body, String expected) throws Exception {
        assertThat(obstacle("out -> { " + body + " }", "-g")).contains(expected);
    }

    @Test
    void anObstacleHasItsPlaceAndFix() throws Exception {
        String producer = "out -> { int count = 0; for (String s : in) out.emit(count++); }";

        assertThat(obstacle(producer, "-g"))
                .isEqualTo("the variable count lives across the read at Room.java:3."
                        + " Keep it in a field, or carry it with fold");
        assertThat(obstacle(producer, "-g:none"))
                .startsWith("a variable of type int lives across the read at Room.lambda$apply$0.");
    }

    @Test
    void aLoopRestsWithoutDebugInformation() throws Exception {
        assertThat(obstacle("out -> { String id = toString(); for (String s : in) out.emit(id + total); }", "-g:none"))
                .isNull();
    }

    @Test
    void aProducerMayBeAnObject() throws Exception {
        assertThat(obstacle("new Producer<>() { public void produce(Emitter<Object> out) { serve(in, out); } }", "-g"))
                .isNull();
    }

    @Test
    void codeWithoutAClassFileIsAnObstacle() throws Exception {
        Class<?> room = Compiled.room(folder, ROOM.formatted("out -> serve(in, out)"), "-g");
        Files.delete(Path.of(requireNonNull(room.getResource("Room.class")).toURI()));

        assertThat(obstacle(room)).contains("cannot be read");
    }

    private @Nullable String obstacle(String producer, String debug) throws Exception {
        return obstacle(Compiled.room(folder, ROOM.formatted(producer), debug));
    }

    @SuppressWarnings("unchecked") // The source above declares this type.
    private static @Nullable String obstacle(Class<?> room) throws Exception {
        Input input = new Input();
        ((Function<Input, Producer<Emitter<Object>>>) room.getConstructor().newInstance())
                .apply(input)
                .produce(item -> {});
        assertThat(input.frames).isNotEmpty();
        return RestPoints.obstacleInLoop(input.frames, room);
    }
}
