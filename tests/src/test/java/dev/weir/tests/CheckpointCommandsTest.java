package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What the commands say of agents that have no checkpoint or cannot take new code, and how that is settled. */
class CheckpointCommandsTest {
    private static final String SOURCE = """
            import dev.weir.api.*;

            @AgentDefinition(mount = "/{name}")
            public interface Meter {
                record Id(String name) {}

                @Endpoint(method = "POST", path = "/add") int add();
                @Endpoint(method = "POST", path = "/loop") AgentStream<Integer> loop(AgentStream<Integer> input);
                @Endpoint(method = "POST", path = "/fold") AgentStream<Integer> fold(AgentStream<Integer> input);

                final class Code implements Meter {
                    private int total;
                    public int add() { return total += 1 * VERSION; }
                    public AgentStream<Integer> loop(AgentStream<Integer> input) {
                        return AgentStream.produce(out -> {
                            int subtotal = 0;
                            for (int n : input) out.emit(subtotal += n * VERSION);
                        });
                    }
                    public AgentStream<Integer> fold(AgentStream<Integer> input) {
                        return AgentStream.produce(out -> input.fold(0, (sum, n) -> {
                            int next = sum + n * VERSION;
                            out.emit(next);
                            return next;
                        }));
                    }
                }
            }
            """;

    @TempDir
    Path folder;

    @Test
    void aBuildWarnsOfWhatPreventsCheckpointsAndChecksTheStepOfAFold() throws IOException {
        try (Shell shell = new Shell(folder, Weir.serving(folder))) {
            app().write(
                            SOURCE.replace(
                                    "int total;",
                                    "int total; private java.io.Writer notes = new java.io.StringWriter();"),
                            1);
            Shell.Outcome built = shell.run("./weir build app").expect(0);
            assertThat(built.out()).contains("Built power: Meter");
            assertThat(built.err().lines().filter(line -> line.startsWith("warning")))
                    .satisfiesExactly(
                            line -> assertThat(line)
                                    .startsWith("warning: Meter can have no checkpoint: ")
                                    .contains("notes", "transient"),
                            line -> assertThat(line)
                                    .startsWith("warning: Meter can have no checkpoint while its stream is open: ")
                                    .contains("subtotal", "fold"));

            app().write(SOURCE.replace("sum + n * VERSION", "sum + (int) System.nanoTime()"), 1);
            assertThat(shell.run("./weir build app").expect(1).err())
                    .contains("Meter.java:22", "System.nanoTime reads the clock");
        }
    }

    @Test
    void aDeployNamesWhoStaysBehindAndWhatWouldBeLost() throws IOException {
        try (Weir weir = Weir.serving(folder).start();
                Shell shell = new Shell(folder, weir)) {
            app().deploy(shell, SOURCE, 1);
            assertThat(add(weir, "idle")).isEqualTo("1");
            assertAnswers(weir, "/looping/loop", 1);
            assertAnswers(weir, "/folding/fold", 1);
            assertThat(shell.run("./weir agent get 'power/local/Meter(\"looping\")'")
                            .expect(0)
                            .out())
                    .containsPattern("No checkpoint: .*subtotal");
            assertThat(shell.run("./weir agent get 'power/local/Meter(\"folding\")'")
                            .expect(0)
                            .out())
                    .doesNotContain("No checkpoint");

            assertThat(app().deploy(shell, SOURCE, 10))
                    .contains("Agents that move: 2", "Agents that wait until their tasks are done: 1")
                    .containsPattern("Meter\\(\"looping\"\\): .*subtotal");
            assertThat(add(weir, "idle")).isEqualTo("11");
            assertAnswers(weir, "/looping/loop", 1, 2);
            assertAnswers(weir, "/folding/fold", 1, 11);

            String renamed = SOURCE.replaceAll("\\btotal\\b", "reading");
            assertThat(app().deploy(shell, renamed, 100))
                    .containsPattern(
                            "(?s)Agents that stay on their revision: .*Meter\\(\"idle\"\\): [^\n]*total[^\n]*@RenamedFrom");
            assertThat(add(weir, "idle")).isEqualTo("21");

            assertThat(app().deploy(shell, renamed.replace("private int", "@RenamedFrom(\"total\") private int"), 100))
                    .contains("Agents that move: 2", "Agents that stay on their revision: 0");
            assertThat(add(weir, "idle")).isEqualTo("121");
            assertAnswers(weir, "/folding/fold", 1, 11, 111);
        }
    }

    @Test
    void codeThatWouldChangeThePastPausesItsAgentUntilThatIsAccepted() throws IOException {
        app().write(SOURCE, 1);
        try (Weir weir = new Weir(folder, folder.resolve("app")).start();
                Shell shell = new Shell(folder, weir)) {
            assertAnswers(weir, "/a/loop", 1);
            assertThat(add(weir, "a")).isEqualTo("1");
            app().write(SOURCE, 10);
            weir.awaitLine("Reloaded.");

            assertThat(weir.request("POST", "/a/add").send().expect(503).text()).contains("AGENT_PAUSED");
            String resume = "./weir agent resume 'power/local/Meter(\"a\")'";
            assertThat(shell.run(resume).expect(1).err()).contains("would change its past", "--accept");
            assertThat(shell.run(resume + " --accept").expect(0).out()).contains("is running");
            assertAnswers(weir, "/a/loop", 1, 20);

            weir.killAndRestart();
            assertAnswers(weir, "/a/loop", 1, 20, 30);
            assertThat(add(weir, "a")).isEqualTo("20");
        }
    }

    private VersionedApp app() {
        return new VersionedApp(folder, "power", "Meter");
    }

    private static String add(Weir weir, String agent) {
        return weir.request("POST", "/" + agent + "/add").send().expect(200).text();
    }

    /** Appends a 1, whose answer has to be the last of these. */
    private static void assertAnswers(Weir weir, String method, Object... answers) {
        String streams = method + "/invocations/s/streams/";
        weir.append(streams + "input", "1").expect(204);
        assertThat(Await.items(weir, streams + "$result", answers.length)).containsExactly(answers);
    }
}
