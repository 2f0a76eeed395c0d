package dev.weir.state.rest;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.reflect.Method;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What is told of a method before it runs. */
class MethodsTest {
    private static final String ROOM = """
            public class Room extends Base implements Talk {
                public Out talk(AgentStream<String> in, AgentStream<String> stops, List<String> words) {
                    BODY }
                static Out one(AgentStream<?> stream) { return new Out(stream, AgentStream.of()); }
                static Out produce(Producer<Emitter<Object>> producer) { return one(AgentStream.produce(producer)); }
                boolean stop(String s) { return total > 0; }
                String greeting() { return "Welcome to " + name; }
                @Override int hook() { return total; }
                Room self() { return this; }
                int depth(int n) { return n == 0 ? total : depth(n - 1); }
                AgentStream<String> clean(AgentStream<String> all) { return all.map(String::strip); }
                void serve(AgentStream<String> all, Emitter<Object> out) { for (String s : all) out.emit(total++); }
                void number(AgentStream<String> all, Emitter<Object> out) { int n = 0; for (String s : all) out.emit(n++); }
                void answer(String question, Emitter<Object> out) {
                    StringBuilder text = new StringBuilder();
                    for (String token : Durable.effect("ask").stream(String.class, tokens -> {})) text.append(token);
                    seen.add(text.toString());
                }
                int total; final String name = toString(); final Set<String> seen = new HashSet<>();
                final StringBuilder log = new StringBuilder();
            }
            class Base { int hook() { return 0; } int template() { return hook(); } }
            record Out(AgentStream<?> first, AgentStream<?> second) {}
            interface Talk { Out talk(AgentStream<String> in, AgentStream<String> stops, List<String> words); }
            """;

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return one(in.map(s -> total += s.length()));",
                "return one(clean(in).filter(this::stop).flatMap(s -> seen));",
                "var sides = in.partition(this::stop); return new Out(sides.matching().map(s -> total++), sides.others());",
                "return new Out(AgentStream.produce(out -> { for (String q : in) { answer(q, out); total++; } }), stops.filter(this::stop));",
                "var id = Durable.randomUuid(); return one(AgentStream.produce(out -> { out.emit(greeting() + id); serve(in, out); total = 0; }));",
                "return one(AgentStream.produce(out -> { try (in) { for (String s : in) total++; } finally { total = 0; } }));",
                "return one(AgentStream.produce(out -> { in.forEach(s -> out.emit(total++)); out.emit(total); }));"
            })
    void theUsualMethodsStartWithoutFieldsAndHaveNoFindings(String body) throws Exception {
        Class<?> room = room(body);

        assertThat(RestPoints.fieldsUsedAtStart(room, talk(room))).contains(Set.of());
        assertThat(RestPoints.findings(room, List.of(talk(room)))).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "total++; return one(in);",
                "int start = total; return one(in.map(s -> start));",
                "return one(in.filter(seen::add));",
                "template(); return one(in);",
                "depth(3); return one(in);",
                "self().stop(name); return one(in);",
                "String.valueOf(this); return one(in);",
                "(words.isEmpty() ? this : new Room()).stop(name); return one(in);",
                "new Object() { int n = total; }; return one(in);",
                "words.forEach(this::stop); return one(in);",
                "return new Out(in, AgentStream.of(1).map(n -> total));",
                "return new Out(in, AgentStream.produce(out -> out.emit(total)));",
                "var counted = in.map(s -> total++); counted.pull(); return one(counted);",
                "new Out(in.map(s -> total++), stops).first().pull(); return one(stops);",
                "for (String s : in) total++; return one(stops);",
                "return one(AgentStream.produce(out -> { out.emit(total); serve(in, out); }));",
                "return one(AgentStream.produce(out -> { if (words.isEmpty()) serve(in, out); total++; }));",
                "return one(AgentStream.produce(out -> { serve(AgentStream.of(name), out); serve(in, out); }));",
                "return one(AgentStream.produce(out -> { var it = in.iterator(); total++; while (it.hasNext()) it.next(); }));",
                "return one(AgentStream.produce(out -> { try { Durable.now(); serve(in, out); } catch (Error e) { total++; } }));",
                "return one(AgentStream.produce(out -> { out.emit(1); serve(in, out); }).map(item -> total++));",
                "return produce(out -> out.emit(total));"
            })
    void aFieldThatMayBeUsedBeforeTheFirstReadIsNoticed(String body) throws Exception {
        Class<?> room = room(body);

        assertThat(RestPoints.fieldsUsedAtStart(room, talk(room))).isNotEqualTo(Optional.of(Set.of()));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            AgentStream.produce(out -> { int count = 0; for (String s : in) out.emit(count++); })   | the variable count lives across the read at Room.java:3
            AgentStream.produce(out -> number(clean(in), out))                                      | the variable n lives across the read at Room.java:13
            AgentStream.produce(out -> { int[] n = {0}; in.forEach(s -> n[0]++); })                 | the variable n is captured by a function at Room.java:3
            AgentStream.produce(out -> { for (String s : in) text.append(s); })                     | the variable text is captured
            AgentStream.produce(out -> { while (in.pull().isPresent()) total++; })                  | the input is read at Room.java:3 in a way
            in.map(text::append)                                                                    | the variable text is captured
            in.filter(words::contains)                                                              | capture a List.copyOf
            in.filter(Predicate.not(String::isBlank))                                               | the function that not makes at Room.java:3
            in.map(new Function<String, Integer>() { int n; public Integer apply(String s) { return n++; } }) | has a field that may change
            clean(in).limit(3)                                                                      | limit at Room.java:3
            AgentStream.from(in.toList())                                                           | before the method returns
            """)
    void whatWillNotRestIsNamed(String stream, String expected) throws Exception {
        Class<?> room = room("var text = new StringBuilder(); return one(" + stream + ");");

        assertThat(RestPoints.findings(room, List.of(talk(room))))
                .singleElement()
                .asString()
                .contains(expected);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "return one(in.filter(seen::add).map(log::append));",
                "var copy = List.copyOf(words); return one(in.filter(copy::contains));",
                "var text = new StringBuilder(); return new Out(in, AgentStream.from(words).limit(2).map(text::append));"
            })
    void whatMayRestIsNotNamed(String body) throws Exception {
        Class<?> room = room(body);

        assertThat(RestPoints.findings(room, List.of(talk(room)))).isEmpty();
    }

    @Test
    void theShowcaseRests() throws Exception {
        ClassLoader showcase;
        try (Stream<Path> sources = Files.list(Path.of("../examples/showcase/src/main/java/showcase"))) {
            showcase = Compiled.files(folder, sources.toList(), "-g");
        }

        for (String name : List.of("PipeAgent", "LedgerAgent", "Studio")) {
            Class<?> agent = showcase.loadClass("showcase." + name);
            List<Method> methods = List.of(agent.getInterfaces()[0].getMethods());
            assertThat(RestPoints.findings(agent, methods)).isEmpty();
            assertThat(methods)
                    .filteredOn(method -> Scope.holdsStream(method.getReturnType())
                            && Stream.of(method.getParameterTypes()).anyMatch(Scope::holdsStream))
                    .isNotEmpty()
                    .allMatch(method ->
                            RestPoints.fieldsUsedAtStart(agent, method).equals(Optional.of(Set.of())));
        }
    }

    private Class<?> room(String body) throws Exception {
        return Compiled.room(folder, ROOM.replace("BODY", body), "-g");
    }

    private static Method talk(Class<?> room) {
        return room.getInterfaces()[0].getMethods()[0];
    }
}
