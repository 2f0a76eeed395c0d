package dev.weir.engine;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.api.AgentDefinition;
import dev.weir.api.ConvertsField;
import dev.weir.api.RemovedFields;
import dev.weir.api.RenamedFrom;
import dev.weir.api.Snapshotted;
import java.io.IOException;
import java.io.StringWriter;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs the classes that docs/state.md shows in part. */
class StateManualTest {
    private final World world = new World(1);
    private final Client agent = world.agent("a");

    @AgentDefinition
    interface TillAgent {
        record Id(String name) {}

        String sell(int cents);
    }

    record Sale(int cents) {}

    record Report(int sales) {}

    interface Before {
        final class Till implements TillAgent {
            private final String greeting = "Welcome";
            private final List<Sale> sales = new ArrayList<>();
            private long total;
            private transient Report report;

            @Override
            public String sell(int cents) {
                Report last = report;
                sales.add(new Sale(cents));
                total += cents;
                report = new Report(sales.size());
                return greeting + " " + report.sales() + " " + total + " " + last;
            }
        }
    }

    interface After {
        @RemovedFields("discount")
        final class Till implements TillAgent {
            @RenamedFrom("total")
            private BigDecimal takings = BigDecimal.ZERO;

            private final List<Sale> sales = new ArrayList<>();

            @SuppressWarnings("UnusedMethod")
            @ConvertsField("takings")
            private static BigDecimal fromCents(long cents) {
                return BigDecimal.valueOf(cents, 2);
            }

            @Override
            public String sell(int cents) {
                return sales.size() + " " + takings;
            }
        }
    }

    @AgentDefinition
    interface NotesAgent {
        record Id(String name) {}

        String write(String more);

        final class Notes implements NotesAgent, Snapshotted<Notes.State> {
            public record State(String text) {}

            private final StringWriter text = new StringWriter();
            private int edits;

            @Override
            public State snapshot() {
                return new State(text.toString());
            }

            @Override
            public void restore(State state) {
                text.write(state.text());
            }

            @Override
            public String write(String more) {
                text.write(more);
                return ++edits + " " + text;
            }
        }
    }

    @AfterEach
    void close() {
        world.close();
    }

    @Test
    void theManualShowsTheseClasses() throws IOException {
        List<String> here = codeOf(Files.readString(Path.of("src/test/java/dev/weir/engine/StateManualTest.java")));
        assertThat(Pattern.compile("(?s)```java\n((?!package).*?)```")
                        .matcher(Files.readString(Path.of("../docs/state.md")))
                        .results())
                .hasSize(3)
                .allSatisfy(shown -> assertThat(here).containsSubsequence(codeOf(shown.group(1))));
    }

    private static List<String> codeOf(String text) {
        return text.lines()
                .map(line -> line.replaceFirst("//.*", "").strip())
                .filter(line -> !line.isEmpty())
                .toList();
    }

    @Test
    void theTillKeepsItsFieldsThroughARenaming() {
        world.deploy(TillAgent.class, Before.Till.class);
        agent.call("sell", 250);
        world.restart();
        assertThat(agent.call("sell", 100)).isEqualTo("\"Welcome 2 350 null\"");
        world.deploy(TillAgent.class, After.Till.class);
        assertThat(agent.call("sell", 0)).isEqualTo("\"2 3.50\"");
    }

    @Test
    void theNotesKeepWhatTheirRecordLeavesOut() {
        world.deploy(NotesAgent.class, NotesAgent.Notes.class);
        agent.call("write", "a");
        assertThat(world.journalOf(agent).stretch().isEmpty()).isTrue();
        world.restart();
        assertThat(agent.call("write", "b")).isEqualTo("\"2 ab\"");
    }
}
