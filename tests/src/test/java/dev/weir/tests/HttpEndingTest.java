package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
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

    /** {@code error} is null unless the stream failed. */
    private static void expectEnding(
            SharedServer on, String session, String slot, String items, boolean cancelled, String error) {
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
            assertThat(reply.header("Stream-Error")).isEqualTo(error);
        }
        try (Events events = on.request("GET", url + "?live=sse").events()) {
            JsonObject control = new JsonObject(events.next("control").data());
            assertThat(control.getBoolean("streamClosed")).isTrue();
            assertThat(control.getBoolean("streamCancelled", false)).isEqualTo(cancelled);
            assertThat(control.getString("streamError")).isEqualTo(error);
            assertThat(events.next()).isNull();
        }
        JsonObject entry = inManifest(on, session, slot);
        assertThat(entry.getBoolean("closed")).isTrue();
        assertThat(entry.getBoolean("cancelled")).isEqualTo(cancelled);
        assertThat(entry.getString("error")).isEqualTo(error);
    }

    @Test
    void aCompletedStreamStaysCompletedWhenItsSessionIsCancelled() {
        String session = mill + "/sum/invocations/s";
        server.finish(session + "/streams/input", "[1,2]");
        expectEnding(server, session, "$result", "[\"3\"]", false, null);
        server.send("DELETE", session).expect(204);
        expectEnding(server, session, "$result", "[\"3\"]", false, null);
    }

    @Test
    void aProducerThatThrowsFailsItsStreamAfterItsItems() {
        String session = "/pipes/failing/fail-after/invocations/s";
        showcase.send("PUT", session + "?n=3").expect(201);
        expectEnding(showcase, session, "$result", "[0,1,2]", true, "producer-error");
        showcase.send("DELETE", session).expect(204);
        expectEnding(showcase, session, "$result", "[0,1,2]", true, "producer-error");
    }

    @Test
    void aMethodThatThrowsFailsItsResultAndTheAgentLivesOn() {
        String session = mill + "/sum/invocations/s";
        server.append(session + "/streams/input", "[1,-1]").expect(204);
        expectEnding(server, session, "$result", "[]", true, "invocation-failed");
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
        expectEnding(server, session, "input", "[\"a\"]", true, null);
        expectEnding(server, session, "$result", "[\"a\"]", true, null);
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
        expectEnding(server, session, "$result", "[\"pa\"]", true, null);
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
        expectEnding(server, session, "$result", "[\"a\"]", false, null);
    }

    @Test
    void deletingOneOutputLeavesTheOtherRunning() {
        String session = "/pipes/halves/split/invocations/s";
        showcase.append(session + "/streams/input", "[1,2]").expect(204);
        showcase.send("DELETE", session + "/streams/even").expect(204);
        showcase.finish(session + "/streams/input", "[3,4,5]");
        expectEnding(showcase, session, "odd", "[1,3,5]", false, null);
        showcase.get(session + "/streams/even").expect(410);
    }
}
