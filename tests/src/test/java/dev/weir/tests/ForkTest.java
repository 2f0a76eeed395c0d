package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ForkTest {
    private static Weir weir;

    @BeforeAll
    static void start(@TempDir Path folder) {
        weir = new Weir(folder, Weir.SHOWCASE, "--max-forks", "3").start();
    }

    @AfterAll
    static void stop() {
        weir.close();
    }

    private static String ledger(String agent, String fork, String slot) {
        return "/ledgers/" + agent + "/running-total" + (fork == null ? "" : "/forks/" + fork) + "/invocations/s"
                + (slot == null ? "" : "/streams/" + slot);
    }

    private static Request fork(String agent, String from, String to, String slot) {
        return weir.request("PUT", ledger(agent, to, slot)).header("Stream-Forked-From", ledger(agent, from, slot));
    }

    @Test
    void theAgentForksWithItsStateAndBothBranchesSurviveAKill() {
        String afterTwo =
                weir.append(ledger("a", null, "amounts"), "[1,2]").expect(204).nextOffset();
        weir.append(ledger("a", null, "amounts"), "4").expect(204);
        Reply created = fork("a", null, "f", "amounts")
                .header("Stream-Fork-Offset", afterTwo)
                .send()
                .expect(201);
        assertThat(created.header("Location")).isEqualTo(ledger("a", "f", "amounts"));
        assertThat(created.nextOffset()).isEqualTo(afterTwo);
        weir.append(ledger("a", "f", "amounts"), "10").expect(204);

        weir.killAndRestart();
        assertThat(Await.items(weir, ledger("a", "f", "$result"), 3)).containsExactly(1, 3, 13);
        assertThat(Await.items(weir, ledger("a", null, "$result"), 3)).containsExactly(1, 3, 7);
        assertThat(weir.get("/ledgers/a/total").text()).isEqualTo("7");
        assertThat(weir.get(ledger("a", "f", null)).object().getJsonObject("fork"))
                .isEqualTo(JsonObject.of(
                        "sourcePath", ledger("a", null, "amounts"), "forkOffset", afterTwo, "subOffset", 0));
        fork("a", null, "f", "amounts")
                .header("Stream-Fork-Offset", afterTwo)
                .send()
                .expect(200);
        fork("a", null, "f", "amounts").send().expect(409);
    }

    @Test
    void aForkOfAForkTakesASubOffsetABodyAClosureAndAnExpiry() {
        weir.append(ledger("b", null, "amounts"), "[1,2,4]").expect(204);
        fork("b", null, "f", "amounts").json("8").send().expect(201);
        Reply created = fork("b", "f", "g", "amounts")
                .header("Stream-Fork-Offset", "-1")
                .header("Stream-Fork-Sub-Offset", 1)
                .header("Stream-TTL", 600)
                .json("[100]")
                .closing()
                .send()
                .expect(201);
        assertThat(created.closed()).isTrue();
        assertThat(Await.items(weir, ledger("b", "g", "$result"), 9)).containsExactly(1, 101);
        assertThat(weir.request("HEAD", ledger("b", "g", "$result")).send().header("Stream-TTL"))
                .isEqualTo("600");
        assertThat(weir.get(ledger("b", "f", "amounts")).text()).isEqualTo("[1,2,4,8]");
    }

    @Test
    void anOutputForksButTakesNoContent() {
        weir.append(ledger("c", null, "amounts"), "[1,2]").expect(204);
        Await.items(weir, ledger("c", null, "$result"), 2);
        fork("c", null, "f", "$result").json("5").send().expect(403);
        fork("c", null, "f", "$result").closing().send().expect(403);
        fork("c", null, "f", "$result")
                .header("Stream-Fork-Offset", "-1")
                .send()
                .expect(201);
        weir.append(ledger("c", "f", "amounts"), "10").expect(204);
        assertThat(Await.items(weir, ledger("c", "f", "$result"), 3)).containsExactly(1, 3, 13);
    }

    @Test
    void theSourceHasTheSameBaseSessionAndSlot() {
        weir.append(ledger("d", null, "amounts"), "1").expect(204);
        weir.append(ledger("e", null, "amounts"), "1").expect(204);
        String own = ledger("d", null, "amounts");
        for (String source : List.of(
                ledger("e", null, "amounts"),
                ledger("d", null, "$result"),
                ledger("d", null, null),
                own.replace("/s/", "/t/"),
                own + "x",
                own + "?offset=-1",
                weir.origin() + own,
                "/v1/stream/x",
                "/ledgers/d/../d")) {
            weir.request("PUT", ledger("d", "f", "amounts"))
                    .header("Stream-Forked-From", source)
                    .send()
                    .expect(400);
        }
        weir.request("PUT", ledger("d", "f", "amounts")).send().expect(400);
        weir.request("PUT", own).header("Stream-Forked-From", own).send().expect(400);
        fork("d", null, "f", "amounts")
                .header("Stream-Fork-Sub-Offset", 1)
                .send()
                .expect(400);
        assertThat(fork("d", null, "f", "amounts")
                        .json("[1,'x']")
                        .send()
                        .expect(400)
                        .object()
                        .getString("path"))
                .isEqualTo("$[1]");
        fork("d", "missing", "f", "amounts").send().expect(404);
        weir.append(ledger("d", "f", "amounts"), "1").expect(404);
        weir.get(ledger("d", "f", null)).expect(404);
    }

    @Test
    void deletionAndTheLimitOnForksConflict() {
        weir.append(ledger("g", null, "amounts"), "1").expect(204);
        for (String name : List.of("a", "b", "c")) {
            fork("g", null, name, "amounts").send().expect(201);
        }
        assertThat(fork("g", "a", "d", "amounts").send().expect(409).text()).contains("limit of 3 forks");
        weir.request("DELETE", ledger("g", "a", "amounts")).send().expect(204);
        weir.get(ledger("g", "a", "amounts")).expect(410);
        fork("g", null, "a", "amounts").send().expect(409);
        weir.request("DELETE", ledger("g", "b", null)).send().expect(204);
        assertThat(weir.get(ledger("g", "b", "$result")).header("Stream-Cancelled"))
                .isEqualTo("true");
        weir.append(ledger("g", "c", "amounts"), "1").expect(204);
        weir.append(ledger("g", null, "amounts"), "1").expect(204);
    }
}
