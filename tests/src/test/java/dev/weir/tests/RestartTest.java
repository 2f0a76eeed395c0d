package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class RestartTest {
    private static final String MANIFEST =
            "app: a\nhttpApi: {deployments: {local: [{subdomain: a, agents: {Worker: {}}}]}}\n";

    @TempDir
    Path folder;

    private Path worker(String name, String annotations, String body) throws IOException {
        Path sources = Files.createDirectories(folder.resolve(name).resolve("src/main/java"));
        Files.writeString(folder.resolve(name).resolve("weir.yaml"), MANIFEST);
        Files.writeString(
                sources.resolve("Worker.java"),
                "import dev.weir.api.*; import java.nio.file.*;\n"
                        + "@AgentDefinition(mount = \"/{name}\") interface Worker { record Id(String name) {}\n"
                        + "  @Endpoint(method = \"GET\", path = \"/ping\") default int ping() { return 1; }\n"
                        + "  @Endpoint(method = \"POST\", path = \"/work\") " + annotations
                        + "  default AgentStream<Integer> work(AgentStream<Integer> input) { " + body + " } }\n"
                        + "class WorkerAgent implements Worker {}\n");
        return folder.resolve(name);
    }

    @Test
    void unfinishedWorkGoesOnWithNoRequest() throws IOException {
        // The agent stands still in the middle of its turn until a file appears, and then says so in the log.
        Path go = folder.resolve("go");
        String watchesFile = "@ReplaySafe(reason = \"The file only delays the output\")";
        String body = "return input.map(n -> { while (n == 2 && !Files.exists(Path.of(\"" + go
                + "\"))) { Thread.yield(); }" + " System.err.println(\"worked on \" + n); return -n; });";
        try (Weir weir = new Weir(folder, worker("app", watchesFile, body)).start()) {
            weir.append("/w/work/invocations/s/streams/input", "[1,2,3]").expect(204);
            assertThat(Await.items(weir, "/w/work/invocations/s/streams/$result", 1))
                    .containsExactly(-1);
            weir.kill();
            Files.createFile(go);
            weir.start();
            Await.until(() -> weir.log().contains("worked on 3"));
            assertThat(Await.items(weir, "/w/work/invocations/s/streams/$result", 3))
                    .containsExactly(-1, -2, -3);
        }
    }

    @Test
    void changedCodePausesOneAgentAndTheOldCodeRevivesIt() throws IOException {
        // The variable prevents a checkpoint, so every start replays the call.
        String body =
                "return AgentStream.produce(out -> { int sum = 0; for (int n : input) { out.emit(sum += n); } });";
        Path old = worker("old", "", body);
        try (Weir weir = new Weir(folder, old).start()) {
            weir.append("/w/work/invocations/s/streams/input", "[1]").expect(204);
            Await.items(weir, "/w/work/invocations/s/streams/$result", 1);
            // A call after the item makes sure that the item's whole turn is in the journal.
            weir.get("/w/ping").expect(200);

            weir.application(worker("new", "", body.replace("+= n);", "+= n); out.emit(sum);")))
                    .killAndRestart();
            JsonObject paused = weir.get("/w/ping").expect(503).object();
            assertThat(paused.getString("code")).isEqualTo("AGENT_PAUSED");
            assertThat(paused.getString("error"))
                    .contains("a/local/Worker(\"w\")", "recorded to wait", "attempted to emit 1 item");
            weir.get("/other/ping").expect(200);
            weir.append("/w/work/invocations/s/streams/input", "[2]").expect(204);

            weir.application(old).killAndRestart();
            assertThat(Await.items(weir, "/w/work/invocations/s/streams/$result", 2))
                    .containsExactly(1, 3);
        }
    }

    @Test
    void aSecondServerOnTheFolderIsRefusedAndTheFirstGoesOn() {
        try (Weir first = new Weir(folder, Weir.SHOWCASE).start();
                Weir second = new Weir(folder, Weir.SHOWCASE)) {
            assertThat(second.failToStart())
                    .contains(folder.resolve("data").toString())
                    .contains("in use")
                    .doesNotContain("\tat ");
            assertThat(first.request("POST", "/counters/a/increment").send().text())
                    .isEqualTo("1");
        }
    }

    @Test
    void aWrongDefinitionStopsTheStartUpWithClassMethodAndFix() throws IOException {
        String slot = "@DurableStreamSlot(source = DurableStreamSlot.Source.INPUT, slot = \"inptu\", name = \"in\")";
        try (Weir weir = new Weir(folder, worker("app", slot, "return input;"))) {
            assertThat(weir.failToStart())
                    .contains("Worker", "work", "inptu", "input")
                    .doesNotContain("\tat ");
        }
    }

    @Test
    void aLogThatLostAcknowledgedDataStopsTheStartUp() throws IOException {
        try (Weir weir = new Weir(folder, Weir.SHOWCASE).start()) {
            weir.append("/pipes/a/echo/invocations/s/streams/input", "'" + "x".repeat(1000) + "'")
                    .expect(204);
            weir.kill();
            try (var logs = Files.newDirectoryStream(folder.resolve("data/rocksdb"), "*.log")) {
                for (Path log : logs) {
                    Files.writeString(
                            log,
                            Files.readString(log, StandardCharsets.ISO_8859_1).replace("xxxx", "xxxy"),
                            StandardCharsets.ISO_8859_1);
                }
            }
            assertThat(weir.failToStart()).contains("damaged", "backup");
        }
    }
}
