package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.engine.core.Refusal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

/** Random appends, forks, deletions and restarts, against a model of what each session's input holds. */
class ErasurePropertiesTest {
    private static final Pattern LINE = Pattern.compile("line-\\d+-end");

    @Property(seed = "16", tries = 25)
    void theStoreHoldsExactlyTheItemsThatSomebodyCanRead(@ForAll long seed) {
        Random random = new Random(seed);
        try (World world = new World(seed)) {
            world.limits.agentIdleTimeout(Duration.ofSeconds(1));
            Client desk = world.deploy(Desk.class, random.nextBoolean() ? Desk.Clerk.class : Desk.Hoarder.class)
                    .agent("a");
            String method = List.of("map", "effect", "stream").get(random.nextInt(3));
            Map<Session, List<String>> readable = new LinkedHashMap<>();
            for (int step = 0; step < 30; step++) {
                if (readable.isEmpty() || random.nextInt(10) == 0) {
                    readable.put(Desk.opened(desk, method, "s" + step), new ArrayList<>());
                }
                Session session = List.copyOf(readable.keySet()).get(random.nextInt(readable.size()));
                switch (random.nextInt(8)) {
                    case 0 -> world.restart();
                    case 1 -> world.pass(Duration.ofMillis(random.nextInt(3000)));
                    case 2 -> {
                        session.delete("input");
                        session.delete("$result");
                        readable.remove(session);
                    }
                    case 3, 4 -> fork(session, "f" + step, random, readable);
                    default -> {
                        List<String> lines = List.of("line-" + step + "0-end", "line-" + step + "1-end");
                        session.append("input", "['" + String.join("','", lines) + "']");
                        readable.get(session).addAll(lines);
                    }
                }
                world.settle();
            }
            world.pass(Duration.ofSeconds(15));
            world.restart();
            Set<String> expected = new TreeSet<>();
            readable.forEach((session, lines) -> {
                session.append("input", "'last'");
                assertThat(linesIn(session.read("input").items())).isEqualTo(lines);
                assertThat(linesIn(session.read("$result").items().toLowerCase(Locale.ROOT)))
                        .isEqualTo(lines);
                assertThat(session.read("$result").items()).contains("LAST");
                expected.addAll(lines);
            });
            assertThat(new TreeSet<>(linesIn(world.stored()))).isEqualTo(expected);
        }
    }

    private static void fork(Session source, String name, Random random, Map<Session, List<String>> readable) {
        List<String> lines = readable.get(source);
        int cut = random.nextInt(lines.size() + 1);
        try {
            readable.put(source.fork(name, "input", cut), new ArrayList<>(lines.subList(0, cut)));
        } catch (Refusal refusal) {
            assertThat(refusal).hasMessageContaining("was erased");
        }
    }

    private static List<String> linesIn(String text) {
        return LINE.matcher(text).results().map(found -> found.group()).toList();
    }
}
