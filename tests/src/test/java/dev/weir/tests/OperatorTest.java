package dev.weir.tests;

import static dev.weir.tests.Diaries.answers;
import static dev.weir.tests.Diaries.lines;
import static dev.weir.tests.Diaries.quoted;
import static org.assertj.core.api.Assertions.assertThat;

import dev.weir.tests.client.CuttingProxy;
import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The commands that show and steer agents and streams. */
class OperatorTest {
    @TempDir
    static Path folder;

    private static Weir weir;
    private static Shell shell;

    @BeforeAll
    static void start() throws IOException {
        weir = new Weir(folder, Diaries.APP).start();
        shell = new Shell(folder, weir);
    }

    @AfterAll
    static void stop() {
        shell.close();
        weir.close();
    }

    private static String out(String command) throws IOException {
        return shell.run("./weir " + command).expect(0).out();
    }

    private static JsonObject json(String command) throws IOException {
        return new JsonObject(out(command + " --format json"));
    }

    private static String url(String path) {
        return "'" + weir.origin() + path + "'";
    }

    @Test
    void anAgentIsShownWithItsSessionsForksAndJournalAndErasedWithThem() throws IOException {
        weir.append(lines("ann", "s"), "['a','b']").expect(204);
        Await.items(weir, answers("ann", "s"), 2);
        Diaries.fork(weir, lines("ann", "s"), "draft", 1).expect(201);
        Diaries.post(weir, "ann", "seal").expect(200);

        JsonObject agent = json("agent get " + quoted("ann"));
        assertThat(agent.getJsonArray("calls").encode()).contains("\"session\":\"s\"", "\"method\":\"seal\"");
        assertThat(agent.getJsonArray("forks").getJsonObject(0).getString("name"))
                .contains("fork draft");
        assertThat(out("agent journal " + agent.getString("id") + " --format json")
                        .lines())
                .extracting(line -> new JsonObject(line).getString("text"))
                .anyMatch(text -> text.contains("melt wax"));

        assertThat(shell.run("./weir agent delete " + quoted("ann")).err()).contains("--yes");
        assertThat(Diaries.count(weir, "ann")).isEqualTo("2");
        assertThat(json("agent delete --yes " + quoted("ann")).getInteger("forks"))
                .isOne();
        weir.get(answers("ann", "s")).expect(404);
        weir.get(Diaries.inFork(answers("ann", "s"), "draft")).expect(404);
        assertThat(shell.run("./weir agent get " + quoted("ann")).expect(1).err())
                .contains("There is no agent");
        assertThat(Diaries.count(weir, "ann")).isEqualTo("0");
    }

    @Test
    void queuedAndRunningCallsAreCancelled() throws IOException {
        trigger("nap");
        trigger("tear");
        JsonObject third = trigger("tear");
        trigger("tear");

        assertThat(json("agent cancel " + quoted("bo") + " 2").getString("was")).isEqualTo("queued");
        assertThat(RestCall.cancel(weir, weir.token(), third).text()).isEqualTo("{\"canceled\":true}");
        assertThat(json("agent cancel " + quoted("bo") + " 1").getString("was")).isEqualTo("running");
        assertThat(Diaries.count(weir, "bo")).isEqualTo("-1");
        assertThat(shell.run("./weir agent cancel " + quoted("bo") + " 1")
                        .expect(1)
                        .out())
                .contains("nothing was changed");
    }

    private static JsonObject trigger(String method) {
        return RestCall.diary(weir, "bo")
                .method(method)
                .with("mode", "schedule")
                .answer();
    }

    @Test
    void aPausedAgentSaysWhyAndResumesOnceItsJournalReplays() throws IOException {
        Path file = Files.createFile(folder.resolve("mood"));
        Diaries.preventCheckpoints(weir, "cy");
        assertThat(Diaries.post(weir, "cy", "waver?file=" + file).status()).isBetween(200, 204);
        Files.delete(file);
        weir.killAndRestart();
        weir.get("/diaries/cy/count").expect(503);

        assertThat(out("agent list --paused")).contains("Diary(\"cy\")", "stay");
        assertThat(weir.api("GET", "/metrics").send().text()).contains("weir_agents_paused 1.0");
        assertThat(shell.run("./weir agent resume " + quoted("cy")).expect(1).err())
                .contains("stay", "go");
        Files.createFile(file);
        assertThat(json("agent resume " + quoted("cy")).getString("status")).isNotEqualTo("paused");
        assertThat(Diaries.count(weir, "cy")).isEqualTo("0");
    }

    @Test
    void aStreamIsFollowedAndAppendedToThroughAKill() throws IOException {
        assertThat(json("stream append " + url(lines("di", "s")) + " red '\"7\"'")
                        .getInteger("items"))
                .isEqualTo(2);
        Shell.Job reader = shell.launch("exec ./weir stream read --follow " + url(answers("di", "s")));
        Shell.Job writer = shell.launch("exec ./weir stream append --close " + url(lines("di", "s")));
        writer.type("fox\r\n");
        assertThat(List.of(reader.line(), reader.line(), reader.line()))
                .containsExactly("\"1 red\"", "\"2 7\"", "\"3 fox\"");

        weir.kill();
        writer.type("jumps\n");
        weir.start();
        writer.process().getOutputStream().close();
        writer.finish().expect(0);
        assertThat(reader.finish().expect(0).out()).isEqualTo("\"4 jumps\"\n");
        assertThat(json("stream read " + url(answers("di", "s"))).getString("ending"))
                .isEqualTo("completed");
    }

    @Test
    void bytesPassThroughAPlainStreamUnchanged() throws IOException {
        String stream = url("/v1/stream/bytes");
        shell.run("head -c 600000 /dev/urandom > noise; ./weir stream append --content-type application/octet-stream "
                        + stream + " < noise && ./weir stream read " + stream + " | cmp - noise")
                .expect(0);
    }

    @Test
    void invokeKeepsItsSessionThroughCutConnections() throws IOException {
        try (CuttingProxy proxy = new CuttingProxy(weir::apiOrigin, 1)) {
            Shell.Job job = shell.launch(
                    "TEST_URL=" + proxy.origin() + " exec ./weir agent invoke " + quoted("ed") + " write -");
            for (int line = 1; line <= 4; line++) {
                job.type("a\n");
                assertThat(job.line()).isEqualTo("\"" + line + " a\"");
                proxy.cutAll();
            }
            job.process().getOutputStream().close();
            assertThat(job.finish().expect(0).out()).isEmpty();
        }
    }
}
