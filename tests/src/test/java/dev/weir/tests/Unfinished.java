package dev.weir.tests;

import static dev.weir.tests.Diaries.answers;
import static dev.weir.tests.Diaries.inFork;
import static dev.weir.tests.Diaries.lines;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;

/**
 * Work of every stored kind, left half done on one server to be finished on another. The format fixtures hold what {@link #begin}
 * left, so what {@link #finish} expects of it must not change. The shell's folder carries what a client would remember.
 */
final class Unfinished {
    private static final String INVOKE = Diaries.quoted("shell") + " write - ";
    private static final String COPY = "/diaries/ann/copy/invocations/bytes/streams/";
    private static final String PLAIN = "/v1/stream/news";
    private static final int DECADES_SECONDS = Integer.MAX_VALUE;

    private Unfinished() {}

    static void begin(Weir weir, Shell shell) throws IOException {
        shell.run("./weir deploy --yes '" + Diaries.APP + "'").expect(0);
        Diaries.fill(weir, "old");
        weir.append(lines("old", "open"), "'after'").expect(204);

        Diaries.post(weir, "ann", "seal").expect(200);
        Diaries.post(weir, "ann", "peek?other=old").expect(200);
        weir.request("POST", lines("ann", "open"))
                .json("['a','b']")
                .producer("pen", 1, 0)
                .send()
                .expect(200);
        Await.items(weir, answers("ann", "open"), 2);
        Diaries.fork(weir, lines("ann", "open"), "draft", 1).expect(201);
        weir.request("POST", COPY + "input")
                .body("application/octet-stream", "x".repeat(5000).getBytes(UTF_8))
                .send()
                .expect(204);
        weir.request("PUT", reminder("far") + "?seconds=" + DECADES_SECONDS)
                .send()
                .expect(201);

        weir.request("PUT", PLAIN).json("[1,2]").send().expect(201);
        weir.request("PUT", PLAIN + "-copy")
                .header("Stream-Forked-From", PLAIN)
                .send()
                .expect(201);
        RestCall.diary(weir, "keys").method("tear").key("once").answer();

        Shell.Job job = shell.invoke(INVOKE + "--save-session saved.json");
        job.type("a\n");
        assertThat(job.line()).isEqualTo("\"1 a\"");
        job.signal("TERM").finish();
        JsonObject notes = JsonObject.of(
                "seal", Diaries.post(weir, "ann", "seal").text(),
                "offset", weir.get(answers("ann", "open")).nextOffset());
        Files.writeString(shell.folder().resolve("notes.json"), notes.encode());
    }

    /** Sets timers that are due soon after the server has ended. */
    static void setTimers(Weir weir) {
        weir.request("PUT", reminder("near") + "?seconds=3").send().expect(201);
        assertThat(Diaries.post(weir, "later", "tear-later?seconds=3").status()).isBetween(200, 204);
        Await.items(weir, reminder("near") + "/streams/$result", 1);
    }

    private static String reminder(String session) {
        return "/diaries/clock/remind/invocations/" + session;
    }

    static void finish(Weir weir, Shell shell) throws IOException {
        JsonObject notes = new JsonObject(Files.readString(shell.folder().resolve("notes.json")));
        weir.append(lines("old", "open"), "'more'").expect(204);
        assertThat(Await.items(weir, answers("old", "open"), 2)).containsExactly("5001 after", "5002 more");
        assertThat(Await.items(weir, answers("old", "bulk"), Integer.MAX_VALUE))
                .hasSize(5000)
                .endsWith("5000 x");

        assertThat(Diaries.post(weir, "ann", "seal").text()).isEqualTo(notes.getString("seal"));
        weir.request("POST", lines("ann", "open"))
                .json("['a','b']")
                .producer("pen", 1, 0)
                .send()
                .expect(204);
        weir.request("POST", lines("ann", "open"))
                .json("'c'")
                .producer("pen", 1, 1)
                .send()
                .expect(200);
        assertThat(weir.get(answers("ann", "open") + "?live=long-poll&offset=" + notes.getString("offset"))
                        .array())
                .containsExactly("3 c");
        weir.append(inFork(lines("ann", "open"), "draft"), "'z'").expect(204);
        assertThat(Await.items(weir, inFork(answers("ann", "open"), "draft"), 2))
                .containsExactly("1 a", "2 z");
        Diaries.fork(weir, lines("ann", "open"), "second", 2).expect(201);
        assertThat(Await.items(weir, inFork(answers("ann", "open"), "second"), 2))
                .containsExactly("1 a", "2 b");
        weir.request("POST", COPY + "input")
                .body("application/octet-stream", new byte[] {'y'})
                .closing()
                .send()
                .expect(204);
        Await.until(() -> weir.request("HEAD", COPY + "$result").send().closed());
        assertThat(weir.get(COPY + "$result").text()).isEqualTo("x".repeat(5000) + "y");

        assertThat(Await.items(weir, reminder("near") + "/streams/$result", 2)).containsExactly("set", "due");
        Await.until(() -> Diaries.count(weir, "later").equals("-1"));
        Reply far = weir.get(reminder("far") + "/streams/$result");
        assertThat(far.array()).containsExactly("set");
        assertThat(far.closed()).isFalse();

        weir.append(PLAIN + "-copy", "3").expect(204);
        assertThat(weir.get(PLAIN + "-copy").text() + weir.get(PLAIN).text()).isEqualTo("[1,2,3][1,2]");
        RestCall.diary(weir, "keys").method("tear").key("once").answer();
        assertThat(Diaries.count(weir, "keys")).isEqualTo("-1");
        assertThat(shell.run("echo b | invoke " + INVOKE + "--resume-session saved.json")
                        .expect(0)
                        .out())
                .isEqualTo("\"2 b\"\n");
    }
}
