package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code Stream-TTL} and {@code Stream-Expires-At} on sessions. */
class HttpExpiryTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private static final String DISTANT = "2999-01-02T03:04:05Z";

    private final String mill = "/mills/" + UUID.randomUUID();
    private final String session = mill + "/open/invocations/s";
    private final String input = session + "/streams/input";

    private static Request put(String url, String header, Object value) {
        return server.request("PUT", url).header(header, value);
    }

    /** HEAD is no use of a session, or this would never return. */
    private static void awaitExpiry(String url) {
        Await.until(() -> server.send("HEAD", url).status() == 404);
    }

    @ParameterizedTest
    @CsvSource({"Stream-TTL, 3600, 3601", "Stream-Expires-At, " + DISTANT + ", 2999-01-02T03:04:06Z"})
    void theExpiryCoversTheSessionAndCannotBeChanged(String header, String value, String other) {
        server.request("POST", input).header(header, value).json("'a'").send().expect(204);
        for (String url : List.of(session, input, session + "/streams/$result")) {
            assertThat(server.send("HEAD", url).header(header)).isEqualTo(value);
            put(url, header, value).send().expect(200);
            envelope(put(url, header, other).send(), 409, "CONFLICT");
        }
    }

    @Test
    void theBaseUrlTakesAnExpiryInAnyTimeZone() {
        Reply created = put(mill + "/open", "Stream-Expires-At", "2999-01-02T05:04:05+02:00")
                .send();
        Reply head = server.send("HEAD", created.expect(201).header("Location"));
        assertThat(head.header("Stream-Expires-At")).isEqualTo(DISTANT);
    }

    @Test
    void aBadExpiryCreatesNothing() {
        for (String url : List.of(mill + "/open", session, input)) {
            for (Request bad : List.of(
                    put(url, "Stream-TTL", "-1"),
                    put(url, "Stream-TTL", "1.5"),
                    put(url, "Stream-TTL", "060"),
                    put(url, "Stream-TTL", "9".repeat(20)),
                    put(url, "Stream-TTL", 60).header("Stream-TTL", 60),
                    put(url, "Stream-TTL", 60).header("Stream-Expires-At", DISTANT),
                    put(url, "Stream-Expires-At", "2001-01-01T00:00:00Z"),
                    put(url, "Stream-Expires-At", "2999-02-30T00:00:00Z"),
                    put(url, "Stream-Expires-At", "tomorrow"))) {
                assertThat(envelope(bad.send(), 400, "VALIDATION_ERROR")).contains("Stream-");
            }
        }
        server.get(session).expect(404);
    }

    @Test
    void expiryCancelsTheAgentsReadAndOnlyAPutFreesTheId() {
        String watched = mill + "/watch/invocations/s";
        String slot = watched + "/streams/input";
        put(watched, "Stream-TTL", 1).send().expect(201);
        // This call waits its turn behind the method that reads the input.
        assertThat(server.get(mill + "/notes").array()).containsExactly("cancelled");
        for (String method : List.of("GET", "HEAD", "DELETE")) {
            server.send(method, watched).expect(404);
            server.send(method, slot).expect(404);
        }
        envelope(server.append(slot, "'lost'"), 404, "RESOURCE_NOT_FOUND");

        assertThat(server.send("PUT", slot).expect(201).header("Stream-TTL")).isNull();
        server.finish(slot, "'a'");
        assertThat(server.get(mill + "/notes").array()).containsExactly("cancelled", "a", "completed");
    }

    @Test
    void readsAndAppendsKeepASessionAliveWhileAYoungerIdleOneExpires() {
        String read = mill + "/open/invocations/read";
        String idle = mill + "/open/invocations/idle";
        for (String url : List.of(session, read, idle)) {
            put(url, "Stream-TTL", 8).send().expect(201);
        }
        Await.until(() -> {
            boolean expired = server.send("HEAD", idle).status() == 404;
            server.get(read + "/streams/$result").expect(200);
            server.append(input, "'a'").expect(204);
            return expired;
        });
        awaitExpiry(input);
        awaitExpiry(read);
    }

    @Test
    void aLiveReaderKeepsASessionAliveWhileAYoungerIdleOneExpires() {
        String polled = mill + "/open/invocations/polled/streams/input";
        String idle = mill + "/open/invocations/idle";
        put(input, "Stream-TTL", 7).send().expect(201);
        try (Events events = server.request("GET", input + "?live=sse").events()) {
            put(polled, "Stream-TTL", 7).send().expect(201);
            CompletableFuture<Reply> poll =
                    server.request("GET", polled + "?live=long-poll").sendAsync();
            put(idle, "Stream-TTL", 8).send().expect(201);
            awaitExpiry(idle);

            server.append(input, "'a'").expect(204);
            assertThat(events.next("data").data()).isEqualTo("[\"a\"]");
            server.append(polled, "'b'").expect(204);
            assertThat(poll.join().array()).containsExactly("b");
        }
    }

    @Test
    void deadlinesSurviveAKill() {
        String lasting = mill + "/open/invocations/lasting";
        String watched = mill + "/watch/invocations/s";
        put(lasting, "Stream-TTL", 3600).send().expect(201);
        put(input, "Stream-Expires-At", Instant.now().plusSeconds(8)).send().expect(201);
        server.request("POST", input).producer("p", 0, 0).json("'old'").send().expect(200);
        put(watched, "Stream-TTL", 2).send().expect(201);
        server.weir().killAndRestart();

        assertThat(server.get(mill + "/notes").array()).containsExactly("cancelled");
        Await.until(() -> server.get(input).status() == 404);
        assertThat(server.send("HEAD", lasting).expect(200).header("Stream-TTL"))
                .isEqualTo("3600");

        server.send("PUT", session).expect(201);
        server.request("POST", input)
                .producer("p", 0, 0)
                .json("'new'")
                .closing()
                .send()
                .expect(200);
        assertThat(server.ended(session + "/streams/$result").array()).containsExactly("new");
    }
}
