package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static java.nio.charset.StandardCharsets.US_ASCII;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.vertx.core.json.JsonObject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Completion, failure, cancellation and deletion, as each way of reading reports them. */
class HttpEndingTest {
    @RegisterExtension
    static final SharedServer showcase = SharedServer.showcase();

    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private final String mill = "/mills/" + UUID.randomUUID();

    private static JsonObject inManifest(SharedServer on, String session, String slot) {
        return on.get(session).object().getJsonArray("streams").stream()
                .map(JsonObject.class::cast)
                .filter(entry -> entry.getString("name").equals(slot))
                .findAny()
                .orElseThrow();
    }

    private static void expectEnding(SharedServer on, String session, String slot, String items, boolean cancelled) {
        String url = session + "/streams/" + slot;
        Reply whole = on.ended(url);
        assertThat(whole.text()).isEqualTo(items);
        for (Reply reply : List.of(
                whole,
                on.send("HEAD", url),
                on.get(url + "?offset=now").expect(200),
                on.get(url + "?live=long-poll"),
                on.get(url + "?live=long-poll&offset=" + whole.nextOffset()).expect(204))) {
            assertThat(reply.closed()).isTrue();
            assertThat(reply.header("Stream-Cancelled")).isEqualTo(cancelled ? "true" : null);
            assertThat(reply.header("Stream-Error")).isNull();
        }
        try (Events events = on.request("GET", url + "?live=sse").events()) {
            JsonObject control = new JsonObject(events.next("control").data());
            assertThat(control.getBoolean("streamClosed")).isTrue();
            assertThat(control.getBoolean("streamCancelled", false)).isEqualTo(cancelled);
            assertThat(control.getString("streamError")).isNull();
            assertThat(events.next()).isNull();
        }
        JsonObject entry = inManifest(on, session, slot);
        assertThat(entry.getBoolean("closed")).isTrue();
        assertThat(entry.getBoolean("cancelled")).isEqualTo(cancelled);
        assertThat(entry.getString("error")).isNull();
    }

    private static Request eventSource(SharedServer on, String url) {
        return on.request("GET", url + "?live=sse")
                .header("Accept", "text/event-stream")
                .header("Cache-Control", "no-cache");
    }

    /** No answer may let a client of the base protocol stop reading, and the read at the tail is refused. */
    private static void expectFailure(SharedServer on, String session, String items, String error) {
        String url = session + "/streams/$result";
        Await.until(() -> on.send("HEAD", url).ended());
        List<Reply> replies = new ArrayList<>(List.of(on.send("HEAD", url).expect(200)));
        String tail = replies.getFirst().nextOffset();
        for (String live : List.of("", "&live=long-poll", "&live=sse")) {
            for (String offset : List.of(tail, "now")) {
                replies.add(on.get(url + "?offset=" + offset + live));
                assertThat(envelope(replies.getLast(), 424, "STREAM_FAILED"))
                        .containsPattern("incomplete.*(reference|limit)");
            }
            if (!items.equals("[]") && !live.endsWith("sse")) {
                replies.add(on.get(url + "?offset=-1" + live).expect(200));
                assertThat(replies.getLast().text()).isEqualTo(items);
            }
        }
        for (Reply reply : replies) {
            assertThat(reply.header("Stream-Closed")).isNull();
            assertThat(reply.header("Stream-Up-To-Date")).isNull();
            assertThat(reply.header("Stream-Cancelled")).isEqualTo("true");
            assertThat(reply.header("Stream-Error")).isEqualTo(error);
            assertThat(reply.nextOffset()).isEqualTo(tail);
        }
        try (Events events = eventSource(on, url).events()) {
            Events.Event last = events.next("control");
            assertThat(new JsonObject(last.data()).getMap())
                    .containsEntry("streamError", error)
                    .containsEntry("streamCancelled", true)
                    .doesNotContainKeys("streamClosed", "upToDate");
            assertThat(events.next()).isNull();
            eventSource(on, url).header("Last-Event-ID", last.id()).send().expect(424);
        }
        assertThat(inManifest(on, session, "$result").getMap())
                .containsEntry("closed", true)
                .containsEntry("cancelled", true)
                .containsEntry("error", error);
    }

    @Test
    void aFailureBreaksOffTheEventsOfAClientThatMayNotReconnect() throws IOException {
        String session = "/pipes/broken-off/fail-after/invocations/s";
        showcase.send("PUT", session + "?n=3").expect(201);
        Await.until(() -> showcase.send("HEAD", session + "/streams/$result").ended());
        URI origin = showcase.weir().origin();
        try (Socket socket = new Socket(origin.getHost(), origin.getPort())) {
            String request = "GET %s/streams/$result?live=sse HTTP/1.1\r\nHost: %s\r\nAccept: text/event-stream\r\n\r\n"
                    .formatted(session, origin.getAuthority());
            socket.getOutputStream().write(request.getBytes(US_ASCII));
            assertThat(new String(socket.getInputStream().readAllBytes(), US_ASCII))
                    .containsSubsequence("chunked", "[0,1,2]", "producer-error")
                    .doesNotEndWith("\r\n0\r\n\r\n");
        }
    }

    @ParameterizedTest
    @CsvSource({"0, --format json, '\"items\":[]'", "2, --follow, 1"})
    void theCommandLinePrintsTheItemsAndThenFails(int count, String option, String printed, @TempDir Path folder)
            throws IOException {
        String session = "/pipes/printed/fail-after/invocations/s" + count;
        String url = session + "/streams/%24result";
        showcase.send("PUT", session + "?n=" + count).expect(201);
        Await.until(() -> showcase.send("HEAD", url).ended());
        try (Shell shell = new Shell(folder, showcase.weir())) {
            var read = shell.run("./weir stream read " + option + " "
                            + showcase.weir().origin() + url)
                    .expect(1);
            assertThat(read.out()).contains(printed);
            assertThat(read.out() + read.err()).contains("The stream failed (producer-error)");
        }
    }

    @Test
    void aClientThatDoesNotReconnectIsCutOffByADeletionAndByAStop(@TempDir Path folder) {
        try (Weir weir = new Weir(folder, Weir.SHOWCASE).start()) {
            for (String session : List.of("deleted", "stopped")) {
                String slot = "/pipes/cut/uppercase/invocations/" + session + "/streams/inbox";
                weir.request("POST", slot).json("['a']").send().expect(204);
                try (Events events = weir.request("GET", slot + "?offset=-1&live=sse")
                        .header("Accept", "text/event-stream")
                        .events()) {
                    events.next("control");
                    if (session.equals("deleted")) {
                        weir.request("DELETE", slot).send().expect(204);
                    } else {
                        weir.stop();
                    }
                    assertThatThrownBy(events::next).isInstanceOf(UncheckedIOException.class);
                }
            }
        }
    }

    @Test
    void aCompletedStreamStaysCompletedWhenItsSessionIsCancelled() {
        String session = mill + "/sum/invocations/s";
        server.finish(session + "/streams/input", "[1,2]");
        expectEnding(server, session, "$result", "[\"3\"]", false);
        server.send("DELETE", session).expect(204);
        expectEnding(server, session, "$result", "[\"3\"]", false);
    }

    @Test
    void aProducerThatThrowsFailsItsStreamAfterItsItems() {
        String session = "/pipes/failing/fail-after/invocations/s";
        showcase.send("PUT", session + "?n=3").expect(201);
        expectFailure(showcase, session, "[0,1,2]", "producer-error");
        showcase.send("DELETE", session).expect(204);
        expectFailure(showcase, session, "[0,1,2]", "producer-error");
    }

    @Test
    void aMethodThatThrowsFailsItsResultAndTheAgentLivesOn() {
        String session = mill + "/sum/invocations/s";
        server.append(session + "/streams/input", "[1,-1]").expect(204);
        expectFailure(server, session, "[]", "invocation-failed");
        assertThat(server.append(session + "/streams/input", "2").expect(409).closed())
                .isTrue();

        server.finish(mill + "/sum/invocations/next/streams/input", "5");
        assertThat(server.ended(mill + "/sum/invocations/next/streams/$result").array())
                .containsExactly("5");
    }

    @Test
    void cancellingASessionEndsItsStreamsAndKeepsTheirItems() {
        String session = mill + "/open/invocations/s";
        server.append(session + "/streams/input", "'a'").expect(204);
        try (Events events =
                server.request("GET", session + "/streams/$result?live=sse").events()) {
            events.next("data");
            events.next("control");
            server.send("DELETE", session).expect(204);
            assertThat(new JsonObject(events.next("control").data()).getBoolean("streamCancelled"))
                    .isTrue();
            assertThat(events.next()).isNull();
        }
        server.send("DELETE", session).expect(204);
        server.send("PUT", session).expect(200);
        expectEnding(server, session, "input", "[\"a\"]", true);
        expectEnding(server, session, "$result", "[\"a\"]", true);
        assertThat(server.append(session + "/streams/input", "'b'").expect(409).header("Stream-Cancelled"))
                .isEqualTo("true");
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "/streams/input"})
    void theAgentGetsItsItemsAndThenTheCancellation(String deleted) {
        String session = mill + "/watch/invocations/s";
        server.append(session + "/streams/input", "['a','b']").expect(204);
        server.send("DELETE", session + deleted).expect(204);
        assertThat(server.get(mill + "/notes").array()).containsExactly("a", "b", "cancelled");
    }

    @Test
    void deletingAnInputCancelsTheOutputThatReadsIt() {
        String session = mill + "/prefix-in-path/p/invocations/s";
        server.append(session + "/streams/input", "'a'").expect(204);
        server.send("DELETE", session + "/streams/input").expect(204);
        expectEnding(server, session, "$result", "[\"pa\"]", true);
    }

    @Test
    void aDeletedSlotIsGoneForGood() {
        String session = mill + "/open/invocations/s";
        String input = session + "/streams/input";
        server.finish(input, "'a'");
        server.ended(session + "/streams/$result");
        server.send("DELETE", input).expect(204);
        server.weir().killAndRestart();

        for (String query : List.of("", "?offset=now", "?live=long-poll", "?live=sse")) {
            envelope(server.get(input + query), 410, "RESOURCE_DELETED");
        }
        server.send("HEAD", input).expect(410);
        server.append(input, "'b'").expect(410);
        server.send("DELETE", input).expect(410);
        envelope(server.send("PUT", input), 409, "CONFLICT");
        assertThat(inManifest(server, session, "input").getBoolean("deleted")).isTrue();
        assertThat(server.get(session).closed()).isTrue();
        expectEnding(server, session, "$result", "[\"a\"]", false);
    }

    @Test
    void deletingOneOutputLeavesTheOtherRunning() {
        String session = "/pipes/halves/split/invocations/s";
        showcase.append(session + "/streams/input", "[1,2]").expect(204);
        showcase.send("DELETE", session + "/streams/even").expect(204);
        showcase.finish(session + "/streams/input", "[3,4,5]");
        expectEnding(showcase, session, "odd", "[1,3,5]", false);
        showcase.get(session + "/streams/even").expect(410);
    }
}
