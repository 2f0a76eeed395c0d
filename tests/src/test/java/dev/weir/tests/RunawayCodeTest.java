package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What becomes of agents that spin, leak, recurse, lock or exit, and of their neighbours. */
class RunawayCodeTest {
    @TempDir
    Path folder;

    private Weir weir;
    private Shell shell;
    private int counted;

    private void start(List<String> javaOptions, String... options) throws IOException {
        weir = new Weir(folder, Weir.app("runaways"), options)
                .javaOptions("-Xmx128m", "-Dreports=" + folder.resolve("reports"))
                .javaOptions(javaOptions.toArray(String[]::new))
                .start();
        shell = new Shell(folder, weir);
    }

    @AfterEach
    void stop() {
        shell.close();
        weir.close();
    }

    private Request post(String path) {
        return weir.request("POST", path);
    }

    private String reports() {
        try {
            return Files.exists(folder.resolve("reports")) ? Files.readString(folder.resolve("reports")) : "";
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The neighbour may be told to retry, and loses and repeats nothing. */
    private void checkNeighbour() {
        Request count = post("/tame/neighbour/count").header("Idempotency-Key", ++counted);
        Await.until(() -> count.send().status() != 503);
        assertThat(count.send().expect(200).text()).isEqualTo(Integer.toString(counted));
    }

    private Shell.Outcome agent(String command, String name, String rest) throws IOException {
        return shell.run("./weir agent %s 'runaways/local/Wild(\"%s\")' %s".formatted(command, name, rest));
    }

    private void awaitJournal(String name, String text) throws IOException {
        while (!agent("journal", name, "").out().contains(text)) {
            checkNeighbour();
        }
    }

    @Test
    void aSpinnerIsStoppedAndStaysPausedUntilItsCallIsCancelled() throws IOException {
        start(List.of(), "--step-timeout", "3s");
        assertThat(post("/wild/a/spin").send().expect(503).text())
                .contains("AGENT_PAUSED", "call 1 has computed for 3 s");
        Await.until(() -> reports().equals("The spinning thread has ended\n"));
        checkNeighbour();
        weir.killAndRestart();
        assertThat(post("/wild/a/notes").send().expect(503).text()).contains("call 1 has computed");
        assertThat(weir.log()).containsOnlyOnce("has been busy");
        assertThat(agent("resume", "a", "").expect(1).err()).contains("call 1 has computed");

        agent("cancel", "a", "1").expect(0);
        assertThat(post("/wild/a/notes").send().text()).isEqualTo("[\"before\"]");
        assertThat(agent("resume", "a", "").expect(0).out()).contains("was not paused");
    }

    @Test
    void aCallIsCancelledWhileItSpinsAlsoIfItSwallowsTheCancellation() throws IOException {
        start(List.of(), "--step-timeout", "1h");
        CompletableFuture<Reply> spinning = post("/wild/a/spin").sendAsync();
        awaitJournal("a", "Call 1 started");
        agent("cancel", "a", "1").expect(0);
        assertThat(spinning.join().status()).isNotEqualTo(200);
        Await.until(() -> reports().contains("spinning thread has ended"));

        String session = "/wild/a/persist/invocations/s/streams/";
        weir.append(session + "input", "'one'").expect(204);
        assertThat(Await.items(weir, session + "$result", 1)).containsExactly("one");
        agent("cancel", "a", "2").expect(0);
        weir.killAndRestart();
        assertThat(post("/wild/a/notes").send().text()).isEqualTo("[\"before\"]");
    }

    @Test
    void aLeakPausesItsAgentWhereverItIsAndNoCatchClauseSeesIt() throws IOException {
        start(List.of());
        for (String where : List.of("field", "variable", "effect")) {
            checkNeighbour();
            Request leak = post("/wild/" + where + "/leak/" + where).header("Idempotency-Key", "k");
            Await.until(() -> leak.send().expect(503).text().contains("call 1 runs out of memory"));
            checkNeighbour();
            assertThat(weir.log()).contains("Wild(\"" + where + "\") is paused");
        }
        weir.killAndRestart();
        checkNeighbour();
        for (String where : List.of("field", "variable")) {
            agent("cancel", where, "1").expect(0);
            assertThat(post("/wild/" + where + "/notes").send().text()).isEqualTo("[]");
        }
    }

    @Test
    void theLeakOfAnAgentThatWasJustDeletedIsStoppedToo() throws IOException {
        start(List.of("-XX:+ExitOnOutOfMemoryError"));
        var _ = post("/wild/a/leak/later").sendAsync();
        awaitJournal("a", "Call 1 started");
        agent("delete", "a", "--yes").expect(0);
        Files.createFile(folder.resolve("reports"));
        Await.until(() -> reports().contains("The leaking thread has ended"));
        checkNeighbour();
    }

    @Test
    void aLeakThatOutlastsItsAgentIsNotRepeatedAfterARestart() throws IOException {
        start(List.of());
        var _ = post("/wild/a/leak/static").sendAsync();
        Await.until(() -> weir.log().contains("Wild(\"a\") is paused"));
        assertThat(post("/wild/a/notes").send().expect(503).text()).contains("call 1");
        weir.killAndRestart();
        checkNeighbour();
        assertThat(post("/wild/a/notes").send().expect(503).text()).contains("is paused: call 1");
    }

    @Test
    void anAgentThatEndsTheProcessTwiceIsPausedByName() throws IOException {
        start(List.of("-XX:+ExitOnOutOfMemoryError"));
        var _ = post("/wild/a/allocate").sendAsync();
        awaitJournal("a", "Call 1 started");
        Files.createFile(folder.resolve("reports"));
        weir.awaitExit();
        weir.runUntilItEnds();
        assertThat(weir.log()).contains("Wild(\"a\") was stopped in the middle of its code");
        weir.start();
        checkNeighbour();
        assertThat(post("/wild/a/notes").send().expect(503).text()).contains("has ended twice");
        agent("cancel", "a", "1").expect(0);
        post("/wild/a/notes").send().expect(200);
    }

    @Test
    void aStackThatEndsInsideTheEngineFailsOnlyItsCall() throws IOException {
        start(List.of());
        int fits = 0;
        for (int step = 1 << 18; step > 0; step /= 2) {
            fits += post("/wild/deep/recurse/" + (fits + step)).send().status() == 200 ? step : 0;
        }
        Set<Integer> statuses = new TreeSet<>();
        for (int depth = fits - 20; depth < fits + 3000; depth += 10) {
            statuses.add(post("/wild/deep" + depth + "/recurse/" + depth).send().status());
        }
        assertThat(statuses).isSubsetOf(200, 500);
        String reference = post("/wild/deep/recurse/10000000")
                .send()
                .expect(500)
                .text()
                .replaceAll(".*reference ([0-9a-f-]+).*", "$1");
        Await.until(() -> Pattern.compile(reference + " .*\\s+java.lang.StackOverflowError")
                .matcher(weir.log())
                .find());
        assertThat(weir.api("GET", "/metrics").send().text()).contains("weir_commit_failures_total 0");
        checkNeighbour();
        post("/wild/deep/notes").send().expect(200);
    }

    @Test
    void anExitFailsItsEffect() throws IOException {
        start(List.of());
        assertThat(post("/wild/a/exit/directly").send().text()).isEqualTo("\"failed\"");
        assertThat(post("/wild/a/notes").send().text()).contains("tried to end the server's process with status 3");

        // No instrumenting sees this one, so it stops the server in good order, once.
        var _ = post("/wild/b/exit/reflection").sendAsync();
        weir.awaitExit();
        weir.start();
        assertThat(post("/wild/b/notes").send().text()).contains("has ended the server's process");
    }

    @Test
    void aTaskWaitsItsTurnForALockThatAnotherHoldsAcrossAWait() throws IOException {
        start(List.of());
        List<String> locks = List.of("method", "block", "reentrant");
        Map<String, CompletableFuture<Reply>> entered = new HashMap<>();
        for (String lock : locks) {
            weir.append("/wild/%1$s/hold/%1$s/invocations/s/streams/input".formatted(lock), "'x'")
                    .expect(204);
            awaitJournal(lock, "the effect slow");
            entered.put(lock, post("/wild/%1$s/enter/%1$s".formatted(lock)).sendAsync());
            awaitJournal(lock, "Call 2 started");
        }
        Files.createFile(folder.resolve("reports"));
        entered.forEach((_, reply) -> assertThat(reply.join().text()).isEqualTo("1"));
        weir.killAndRestart();
        for (String lock : locks) {
            assertThat(post("/wild/%1$s/enter/%1$s".formatted(lock)).send().text())
                    .isEqualTo("1");
        }
    }

    @Test
    void aLockThatCannotBeWaitedForPausesTheAgentAndIsReleased() throws IOException {
        start(List.of(), "--step-timeout", "2s");
        weir.append("/wild/a/hold/static/invocations/s/streams/input", "'x'").expect(204);
        awaitJournal("a", "the effect slow");
        assertThat(post("/wild/a/enter/static").send().expect(503).text()).contains("call 2 waits for a lock");
        assertThat(post("/wild/b/enter/static").send().text()).isEqualTo("0");
        agent("cancel", "a", "2").expect(0);
        post("/wild/a/notes").send().expect(200);
    }

    @Test
    void unloadingPassesACatchOfEveryThrowableBy() throws IOException {
        start(List.of(), "--agent-idle-timeout", "100ms");
        weir.request("PUT", "/wild/a/poll/invocations/s").send().expect(201);
        Await.until(() -> !reports().isEmpty());
        assertThat(reports()).isEqualTo("The polling thread has ended\n");
    }
}
