package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static dev.weir.tests.Refusals.tooLarge;
import static dev.weir.tests.Refusals.tooMany;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The flags that limit a whole node. */
class HttpNodeLimitsTest {
    private static Weir weir;

    private final String mill = "/mills/" + UUID.randomUUID();

    @BeforeAll
    static void start(@TempDir Path folder) {
        String flags = "--max-body-size 1KiB --max-stream-size 4KiB --max-readers 3 --max-readers-per-stream 2"
                + " --max-forks 2 --max-forks-per-second 1 --max-fork-history 1KiB --long-poll-timeout 100ms";
        weir = new Weir(folder, Weir.app("bindings"), flags.split(" ")).start();
    }

    @AfterAll
    static void stop() {
        weir.close();
    }

    private static String text(int bytes) {
        return "'" + "x".repeat(bytes - 2) + "'";
    }

    private static Request fork(String source, String target) {
        return weir.request("PUT", target).header("Stream-Forked-From", source);
    }

    /** Retries for as long as a limit that passes by itself is in the way. */
    private static Reply admitted(Request request) {
        AtomicReference<Reply> reply = new AtomicReference<>();
        Await.until(() -> reply.updateAndGet(_ -> request.send()).status() != 429);
        return reply.get();
    }

    private static Events follow(String slot) {
        AtomicReference<Events> events = new AtomicReference<>();
        Await.until(() -> {
            events.set(weir.request("GET", slot + "?live=sse&offset=now").events());
            if (events.get().status() != 429) {
                return true;
            }
            events.get().close();
            return false;
        });
        events.get().next("control");
        return events.get();
    }

    @Test
    void aLongPollThatTimesOutIsNotTheEnd() {
        String input = mill + "/open/invocations/s/streams/input";
        String tail = weir.append(input, "'a'").nextOffset();
        Reply empty = admitted(weir.request("GET", input + "?live=long-poll&offset=now"))
                .expect(204);
        assertThat(empty.nextOffset()).isEqualTo(tail);
        assertThat(empty.header("Stream-Up-To-Date")).isEqualTo("true");
        assertThat(empty.header("Stream-Cursor")).containsOnlyDigits();
        assertThat(empty.header("Stream-Closed")).isNull();
    }

    @Test
    void theBodyLimitCoversEveryUrlAndNoRouteRaisesIt() {
        String input = mill + "/generous/invocations/s/streams/input";
        weir.append(input, text(1024)).expect(204);
        assertThat(tooLarge(weir.append(input, text(1025)))).contains("1024 bytes");
        tooLarge(weir.append("/desks/1/any/nested", "{'value':" + text(1024) + "}"));
        tooLarge(weir.request("PUT", mill + "/prefix-in-body")
                .json("{'prefix':" + text(1024) + "}")
                .send());
        tooLarge(weir.request("PUT", "/v1/stream" + mill).json(text(1025)).send());
    }

    @Test
    void aFullInputRefusesMoreButCanBeClosed() {
        String input = mill + "/audio/invocations/s/streams/input";
        for (int i = 0; i < 4; i++) {
            weir.request("POST", input).body("audio/wav", new byte[1024]).send().expect(204);
        }
        tooLarge(weir.request("POST", input).body("audio/wav", new byte[1]).send());
        weir.request("POST", input).closing().send().expect(204);
        assertThat(weir.get(input).body()).hasSize(4096);
    }

    @Test
    void aFullOutputFails() {
        String session = mill + "/prefix-in-body/invocations/s";
        weir.request("PUT", session).json("{'prefix':" + text(900) + "}").send().expect(201);
        weir.append(session + "/streams/input", "['a','b','c','d','e','f']").expect(204);
        Await.until(() -> weir.get(session + "/streams/$result").ended());
        Reply output = weir.get(session + "/streams/$result");
        assertThat(output.header("Stream-Error")).isEqualTo("resource-exhausted");
        assertThat(output.body().length).isLessThanOrEqualTo(4096);
    }

    @Test
    void liveReadersAreLimitedForEachStreamAndForTheNode() {
        String slots = mill + "/generous/invocations/s/streams/";
        weir.append(slots + "input", "'a'").expect(204);
        try (Events _ = follow(slots + "input");
                Events _ = follow(slots + "input")) {
            tooMany(weir.get(slots + "input?live=long-poll"));
            try (Events _ = follow(slots + "$result")) {
                assertThat(tooMany(weir.get(slots + "$result?live=long-poll"))).contains("3 live readers");
                weir.get(slots + "input").expect(200);
            }
            admitted(weir.request("GET", slots + "$result?live=long-poll")).expect(200);
        }
    }

    @Test
    void forksOfOneStreamAreLimited() {
        String source = "/v1/stream" + mill;
        weir.request("PUT", source).send().expect(201);
        admitted(fork(source, source + "-1")).expect(201);
        admitted(fork(source, source + "-2")).expect(201);
        envelope(admitted(fork(source, source + "-3")), 409, "CONFLICT");
    }

    @Test
    void forksAreLimitedInRate() {
        Request request;
        Reply reply;
        do {
            String source = "/v1/stream/" + UUID.randomUUID();
            weir.request("PUT", source).send().expect(201);
            request = fork(source, source + "-fork");
            reply = request.send();
        } while (reply.status() == 201);
        assertThat(tooMany(reply)).contains("forks a second");
        admitted(request).expect(201);
    }

    @Test
    void anAgentWithTooMuchHistoryIsNotForked() {
        String slot = "/invocations/s/streams/input";
        weir.append(mill + "/open" + slot, "'a'").expect(204);
        admitted(fork(mill + "/open" + slot, mill + "/open/forks/f" + slot)).expect(201);

        String base = mill + "/prefix-in-body";
        for (String id : List.of("r", "s")) {
            weir.request("PUT", base + "/invocations/" + id)
                    .json("{'prefix':" + text(900) + "}")
                    .send()
                    .expect(201);
        }
        assertThat(tooLarge(admitted(fork(base + slot, base + "/forks/f" + slot))))
                .contains("history");
        weir.get(base + "/forks/f" + slot).expect(404);
    }
}
