package dev.weir.tests;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** An agent as the client of the reference server, and of another Weir. */
class ExternalStreamsTest {
    private static final String JSON = "application/json";
    private static final String BYTES = "application/octet-stream";

    private static ReferenceServer reference;
    private static Weir weir;

    @RegisterExtension
    static final SharedServer OTHER = SharedServer.showcase();

    @BeforeAll
    static void start(@TempDir Path folder) throws IOException {
        reference = new ReferenceServer(folder);
        weir = new Weir(folder, Weir.app("external")).start();
    }

    @AfterAll
    static void stop() {
        try (ReferenceServer _ = reference;
                Weir _ = weir) {
            // Either may be missing, if starting failed.
        }
    }

    private static Request call(String path, String arguments) {
        return weir.request("POST", "/taps/" + path).json(arguments);
    }

    /** Starts a method with streams, and returns the path of its result. */
    private static String open(String path, String arguments) {
        String session = "/taps/" + path + "/invocations/s";
        weir.request("PUT", session).json(arguments).send().expect(201);
        return session + "/streams/$result";
    }

    @ParameterizedTest
    @ValueSource(strings = {"LONG_POLL", "SSE"})
    void aLiveReaderGoesOnAfterACrashAndSeesTheItemsThatCloseTheStream(String live) {
        String url = reference.create("/" + live, JSON);
        String result = open(live + "/follow", "{'url':'" + url + "','live':'" + live + "'}");
        for (int count = 1; count <= 4; count++) {
            reference.request("POST", "/" + live).json("'" + count + "'").send().expect(204);
            assertThat(Await.items(weir, result, count)).hasSize(count);
            if (count == 2) {
                weir.killAndRestart();
            }
        }
        reference.request("POST", "/" + live).json("['5','6']").closing().send().expect(204);
        assertThat(Await.items(weir, result, Integer.MAX_VALUE)).containsExactly("1", "2", "3", "4", "5", "6");
        assertThat(weir.get(result).header("Stream-Cancelled")).isNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"LONG_POLL", "SSE"})
    void aCancelledStreamIsNotACompletedOne(String live) {
        String session = "/pipes/external-" + live + "/echo/invocations/s";
        String url = OTHER.weir().origin() + session + "/streams/input";
        String arguments = "{'url':'" + url + "','live':'" + live + "'}";
        OTHER.append(session + "/streams/input", "['a']").expect(204);
        String result = open("cancelled-" + live + "/follow", arguments);
        assertThat(Await.items(weir, result, 1)).containsExactly("a");

        OTHER.send("DELETE", session).expect(204);
        assertThat(Await.items(weir, result, Integer.MAX_VALUE)).containsExactly("a");
        assertThat(weir.get(result).header("Stream-Error")).isEqualTo("producer-error");
        assertThat(call("drained-" + live + "/drain", arguments).send().array()).containsExactly("a", "CANCELLED");
    }

    @ParameterizedTest
    @ValueSource(strings = {"LONG_POLL", "SSE"})
    void aFailedStreamIsNotACompletedOne(String live) {
        String session = "/pipes/external-" + live + "/fail-after/invocations/s";
        String arguments = "{'url':'" + OTHER.weir().origin() + session + "/streams/$result','live':'" + live + "'}";
        OTHER.send("PUT", session + "?n=0").expect(201);
        assertThat(call("failed-" + live + "/drain", arguments).send().array()).containsExactly("FAILED");
    }

    @Test
    void cancellingTheReadersOwnStreamLeavesTheAgentFree() {
        String url = reference.create("/quiet", JSON);
        reference.request("POST", "/quiet").json("'a'").send().expect(204);
        String result = open("quiet/follow", "{'url':'" + url + "','live':'SSE'}");
        assertThat(Await.items(weir, result, 1)).containsExactly("a");
        weir.request("DELETE", "/taps/quiet/follow/invocations/s").send().expect(204);
        assertThat(call("quiet/take", "{'url':'" + url + "','count':1}").send().array())
                .containsExactly("a");
        weir.killAndRestart();
        reference.request("POST", "/quiet").json("'b'").send().expect(204);
        assertThat(call("quiet/take", "{'url':'" + url + "','count':1}").send().array())
                .containsExactly("b");
    }

    @Test
    void aCheckpointWithinABatchSurvivesACrash() {
        String url = reference.create("/paged", JSON);
        String two = "{'url':'" + url + "','count':2}";
        reference.request("POST", "/paged").json("['a','b','c']").send().expect(204);
        assertThat(call("paged/take", two).send().array()).containsExactly("a", "b");
        reference.request("POST", "/paged").json("['d','e']").send().expect(204);
        weir.killAndRestart();
        assertThat(call("paged/take", two).send().array()).containsExactly("c", "d");
    }

    @Test
    void bytesArriveUnchanged() {
        byte[] bytes = new byte[300_000];
        new Random(1).nextBytes(bytes);
        String from = reference.create("/bytes-from", BYTES);
        String to = reference.create("/bytes-to", BYTES);
        reference
                .request("POST", "/bytes-from")
                .body(BYTES, Arrays.copyOf(bytes, 10))
                .send()
                .expect(204);
        var copied =
                call("bytes/copy", "{'from':'" + from + "','to':'" + to + "'}").sendAsync();
        Await.until(() -> reference.request("GET", "/bytes-to").send().body().length == 10 || copied.isDone());
        byte[] rest = Arrays.copyOfRange(bytes, 10, bytes.length);
        reference.request("POST", "/bytes-from").body(BYTES, rest).send().expect(204);
        reference.request("POST", "/bytes-from").closing().send().expect(204);

        copied.join().expect(204);
        Reply target = reference.request("GET", "/bytes-to").send();
        assertThat(target.body()).isEqualTo(bytes);
        assertThat(target.closed()).isTrue();
    }

    @Test
    void aCancelledAppendStaysPendingAcrossACrashAndIsStoredOnce() throws IOException {
        reference.create("/held", JSON);
        CompletableFuture<Void> stored = new CompletableFuture<>();
        CompletableFuture<Void> released = new CompletableFuture<>();
        FaultyProxy.Fault hold = new FaultyProxy.LoseResponseAfter(() -> {
            stored.complete(null);
            released.join();
        });
        try (FaultyProxy proxy =
                new FaultyProxy(reference.origin(), _ -> stored.isDone() ? FaultyProxy.Plain.NONE : hold)) {
            String result = open("held/send", "{'url':'" + proxy.url("/held") + "','item':'a'}");
            Await.until(stored::isDone);
            weir.request("POST", "/taps/held/cancel").send().expect(204);
            assertThat(Await.items(weir, result, 1)).containsExactly("cancelled and pending");
            released.complete(null);

            weir.killAndRestart();
            assertThat(weir.request("POST", "/taps/held/resolve").send().text()).isEqualTo("true");
            assertThat(reference.request("GET", "/held").send().array()).containsExactly("a");
        }
    }

    @Test
    void theBranchesOfAForkCollideUnlessOneHasItsOwnProducer() {
        String shared = reference.create("/shared", JSON);
        assertThat(call("shared/branch", "{'url':'" + shared + "','ownProducer':false}")
                        .send()
                        .text())
                .isEqualTo("true");
        assertThat(reference.request("GET", "/shared").send().array()).containsExactly("before", "copy");

        String apart = reference.create("/apart", JSON);
        assertThat(call("apart/branch", "{'url':'" + apart + "','ownProducer':true}")
                        .send()
                        .text())
                .isEqualTo("false");
        assertThat(reference.request("GET", "/apart").send().array()).containsExactly("before", "copy", "origin");
    }
}
