package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.tests.Shell.Job;
import dev.weir.tests.Shell.Outcome;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code weir agent invoke} as a process, against the showcase. The manual's examples cover the usual calls. */
class InvokeTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.showcase();

    @TempDir
    Path folder;

    private Shell shell;

    @BeforeEach
    void openShell() throws IOException {
        shell = new Shell(folder, server.weir());
    }

    @AfterEach
    void closeShell() {
        shell.close();
    }

    @Test
    void aTriggeredCallRunsOnceAndAScheduledOneWaits() throws IOException {
        Outcome outcome = shell.run("""
                set -e
                invoke 'showcase/local/CounterAgent("cli")' increment -t --schedule-at 2099-01-01T01:00:00+01:00 -i late
                invoke 'local/CounterAgent("cli")' increment --trigger -i now --format yaml
                invoke 'CounterAgent("cli")' increment -i now
                invoke 'CounterAgent("cli")' increment -i -
                """);
        assertThat(outcome.expect(0).out()).isEqualTo("""
                Scheduled for 2099-01-01T00:00:00Z with idempotency key late
                ---
                $type: "agent.invoke"
                idempotencyKey: "now"
                1
                2
                """);
    }

    @Test
    void findsTheLocalServerAndLoadsNothingOfAServer() throws IOException {
        Files.writeString(
                Files.createDirectory(folder.resolve("weir-temp")).resolve("local-server.json"),
                "{\"url\":\"%s\",\"token\":\"%s\"}"
                        .formatted(server.weir().apiOrigin(), server.weir().token()));
        shell.run("TEST_URL= TEST_TOKEN= WEIR_JAVA_OPTS='-XX:AOTMode=off -Xlog:class+load:file=classes.txt'"
                        + " invoke 'MediaAgent(\"light\")' transcribe")
                .expect(0);
        List<String> loaded = Files.readAllLines(folder.resolve("classes.txt"));
        assertThat(loaded).anyMatch(line -> line.contains(" dev.weir.cli.agent.Receiver "));
        assertThat(loaded)
                .filteredOn(
                        line -> line.matches(".* (io.vertx|io.netty|org.rocksdb|dev.weir.server|dev.weir.engine).*"))
                .isEmpty();
    }

    @Test
    void withoutATokenTheOneThatTheServerHasLeftIsFound() throws IOException {
        assertThat(shell.run("echo a | TEST_TOKEN= invoke 'Pipe(\"dev\")' echo -")
                        .expect(0)
                        .out())
                .isEqualTo("\"a\"\n");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            TEST_TOKEN=hunter2 invoke 'Pipe("a")' echo -               | 1 | does not accept the token
            invoke 'MediaAgent("a")' index_word -                      | 1 | Did you mean 'indexWords'?
            invoke 'Pipe("a")' failAfter two                           | 2 | Argument 'n' of failAfter
            invoke 'Pipe("a")' echo - --trigger                        | 2 | Leave --trigger out
            invoke 'Pipe("a")' echo - --stdout-format raw              | 2 | needs a stream<u8> or stream<binary> result
            invoke 'CounterAgent("a")' increment --save-session s.json | 2 | no session to save
            invoke 'Pipe("a")' echo - --save-session no/s.json         | 1 | its folder does not exist
            """)
    void namesWhatIsWrong(String command, int exitCode, String message) throws IOException {
        Outcome outcome = shell.run(command).expect(exitCode);
        assertThat(outcome.err()).startsWith("error: ").contains(message).doesNotContain("hunter2", "\tat ");
        assertThat(outcome.out()).isEmpty();
    }

    @Test
    void aFailedStreamFailsTheCommandAndEveryResume() throws IOException {
        String call = "invoke 'Pipe(\"cli-fail\")' fail_after 2 --format json ";
        assertThat(shell.run(call + "--save-session s.json").expect(1).out())
                .containsSubsequence(
                        "\"path\":\"$\",\"offset\":1,\"value\":1}",
                        "\"kind\":\"stream-error\"",
                        "\"offset\":2,\"reason\":\"producer-error\"",
                        "\"kind\":\"finished\"");
        Outcome again = shell.run(call + "--takeover-session s.json").expect(1);
        assertThat(again.out()).contains("stream-error").doesNotContain("\"kind\":\"item\"");
        assertThat(again.err()).startsWith("error: The output failed");
    }

    @Test
    void aKeyOfAnotherCallIsRejected() throws IOException {
        shell.run("invoke 'Pipe(\"cli-key\")' ticks 1 0 -i k").expect(0);
        assertThat(shell.run("invoke 'Pipe(\"cli-key\")' ticks 2 0 -i k --format json")
                        .expect(1)
                        .out())
                .contains("\"kind\":\"rejected\"", "\"reason\":\"idempotency-conflict\"");
    }

    @Test
    void aBadLineIsNamedAndWhatCameBeforeItCounts() throws IOException {
        Outcome outcome =
                shell.run("printf '1\\r\\n2\\r\\n\\r\\nx\\r\\n4' | invoke 'Ledger(\"cli-bad\")' running_total -");
        assertThat(outcome.expect(1).out()).isEqualTo("1\n3\n");
        assertThat(outcome.err())
                .startsWith("error: Line 4 of standard input: ")
                .hasLineCount(1);
    }

    @Test
    void moreLinesThanTheWindowComeBackInOrder() throws IOException {
        shell.run("seq 5000 > in; invoke 'Pipe(\"cli-many\")' echo - < in | tr -d '\"' | cmp - in")
                .expect(0);
    }

    @Test
    void bytesAndBinariesAreValuesToo() throws IOException {
        assertThat(shell.run("printf '0\\n200' | invoke 'MediaAgent(\"values\")' transform -")
                        .expect(0)
                        .out())
                .isEqualTo("255\n55\n");
        String chunk = "{\"bytes\":\"Cfo\",\"mimeType\":\"a/b\"}";
        assertThat(shell.run("echo '" + chunk + "' | invoke 'MediaAgent(\"values\")' make-preview -")
                        .expect(0)
                        .out())
                .isEqualTo(chunk + "\n");
    }

    @Test
    void aReaderThatLeavesCancelsTheOutput() throws IOException {
        String call = "invoke 'Pipe(\"cli-head\")' ticks 1000000 20 -i k";
        Outcome outcome = shell.run(call + " | head -1").expect(0);
        assertThat(outcome.out() + outcome.err()).isEqualTo("0\n");
        assertThat(shell.run(call + " --format json").expect(0).out()).contains("\"kind\":\"stream-cancel\"");
    }

    @Test
    void ctrlCCancelsTheStreams() throws IOException {
        String call = "'Pipe(\"cli-int\")' echo - -i k";
        Job job = shell.invoke(call);
        job.type("a\n");
        assertThat(job.line()).isEqualTo("\"a\"");
        assertThat(job.signal("INT").finish().expect(130).err()).isEmpty();
        Outcome after = shell.invoke(call + " --format json").finish();
        assertThat(after.out()).contains("\"kind\":\"stream-cancel\"", "\"reason\":\"Cancelled\"");
        assertThat(after.err()).contains("The input has already ended");
    }

    @Test
    void bashCompletesOptions() throws IOException {
        assertThat(shell.run("""
                        ./weir completion > completion.sh; . ./completion.sh
                        COMP_WORDS=(weir agent invoke --res); COMP_CWORD=3; COMP_LINE="${COMP_WORDS[*]}"
                        _complete_weir; echo "${COMPREPLY[@]}"
                        """).out()).isEqualTo("--resume-session\n");
    }
}
