package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** {@link KillTest} runs this example's ledger. */
class ScalaExampleTest {
    private static final Path EXAMPLE = Weir.SHOWCASE.resolveSibling("scala-pipe");
    private static final String SESSION = "/pipes/demo/uppercase/invocations/s1/streams/";

    @Test
    void thePipeSurvivesAKillAndTheRelayCopiesItsOutput(@TempDir Path folder) {
        try (Weir weir = new Weir(folder, EXAMPLE).start()) {
            weir.append(SESSION + "inbox", "['red', 'fox']").expect(204);
            assertThat(Await.items(weir, SESSION + "outbox", 2)).containsExactly("RED", "FOX");
            StoredAgent.withSession(weir, "s1").awaitCheckpoint();
            weir.killAndRestart();
            weir.request("POST", SESSION + "inbox")
                    .json("'jumps'")
                    .closing()
                    .send()
                    .expect(204);

            weir.request("PUT", "/v1/stream/copy").json("").send().expect(201);
            String urls = "{'from': '%1$s%2$soutbox', 'to': '%1$s/v1/stream/copy'}".formatted(weir.origin(), SESSION);
            assertThat(weir.append("/relays/r/uppercase", urls).expect(200).text())
                    .isEqualTo("3");
            assertThat(Await.items(weir, "/v1/stream/copy", Integer.MAX_VALUE)).containsExactly("RED", "FOX", "JUMPS");
            assertThat(weir.log()).doesNotContain("WARN", "warning", "\tat ");
        }
    }

    @Test
    void theManualsCodeIsTheExamples() throws IOException {
        StringBuilder sources = new StringBuilder();
        for (String agent : new String[] {"Pipe", "Ledger", "Relay"}) {
            sources.append(Files.readString(EXAMPLE.resolve("src/main/scala/pipes/" + agent + ".scala")));
        }
        assertThat(sources.toString().lines())
                .containsSubsequence(Pattern.compile("(?s)```scala\n(.*?)```")
                        .matcher(Files.readString(Path.of("../docs/scala.md")))
                        .results()
                        .flatMap(block -> block.group(1).lines())
                        .toList());
    }
}
