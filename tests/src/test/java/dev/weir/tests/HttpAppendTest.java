package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static dev.weir.tests.Refusals.problem;
import static dev.weir.tests.Refusals.tooLarge;
import static java.nio.charset.StandardCharsets.UTF_16;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonArray;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What an input slot accepts, and that a refused append leaves no trace. */
class HttpAppendTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private static String slots(String endpoint) {
        return "/mills/" + UUID.randomUUID() + "/" + endpoint + "/invocations/s/streams/";
    }

    private static String batchOf(int count) {
        return new JsonArray(Collections.nCopies(count, "x")).encode();
    }

    @Test
    void anArrayIsABatchAndIsFlattenedOnce() {
        String slots = slots("rows");
        String first = server.append(slots + "input", "[[1,2]]").expect(204).nextOffset();
        String second = server.append(slots + "input", "[[],[3]]").expect(204).nextOffset();
        assertThat(second).isGreaterThan(first);
        problem(server.append(slots + "input", "[4,5]"), "$[0]");
        assertThat(Await.items(server.weir(), slots + "$result", 3)).hasToString("[[1,2], [], [3]]");
        assertThat(server.get(slots + "input?offset=" + first).text()).isEqualTo("[[],[3]]");
    }

    @Test
    void bytesPassUnchangedUnderTheSlotsOwnTypes() {
        String slots = slots("audio");
        byte[] bytes = new byte[70_000];
        new Random(1).nextBytes(bytes);
        assertThat(envelope(
                        server.request("POST", slots + "input")
                                .body("application/octet-stream", bytes)
                                .send(),
                        409,
                        "CONFLICT"))
                .contains("audio/wav");
        server.request("POST", slots + "input")
                .body("Audio/WAV; rate=8000", bytes)
                .closing()
                .send()
                .expect(204);

        Reply sound = server.ended(slots + "sound");
        assertThat(sound.body()).isEqualTo(bytes);
        assertThat(sound.header("Content-Type")).isEqualTo("audio/x-raw");
        assertThat(server.get(slots + "input").header("Content-Type")).isEqualTo("audio/wav");
    }

    @Test
    void aBodyNeedsTheSlotsContentType() {
        String input = slots("open") + "input";
        byte[] body = "\"a\"".getBytes(UTF_8);
        server.request("POST", input)
                .body("application/json; charset=utf-8", body)
                .send()
                .expect(204);
        assertThat(problem(server.request("POST", input).body(null, body).send(), "$"))
                .contains("Content-Type");
        envelope(server.request("POST", input).body("text/plain", body).send(), 409, "CONFLICT");
        assertThat(server.get(input).array()).containsExactly("a");
    }

    @Test
    void appendAndCloseIsFinal() {
        String input = slots("open") + "input";
        Reply open = server.request("POST", input)
                .header("Stream-Closed", "yes")
                .json("'a'")
                .send();
        assertThat(open.expect(204).header("Stream-Closed")).isNull();
        Reply closed = server.request("POST", input)
                .header("Stream-Closed", "TRUE")
                .json("['b','c']")
                .send();
        assertThat(closed.expect(204).closed()).isTrue();

        Reply late = server.append(input, "'d'");
        envelope(late, 409, "STREAM_CLOSED");
        Reply closedAgain = server.request("POST", input)
                .body("text/plain", new byte[0])
                .closing()
                .send()
                .expect(204);
        Reply lateAndInvalid =
                server.request("POST", input).json("1").closing().send().expect(409);
        for (Reply reply : List.of(late, closedAgain, lateAndInvalid)) {
            assertThat(reply.closed()).isTrue();
            assertThat(reply.nextOffset()).isEqualTo(closed.nextOffset());
        }
        assertThat(server.get(input).array()).containsExactly("a", "b", "c");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            [{'item':'a','serials':[]},{'item':'b','serials':['1',2]}] | $[1].serials[1]
            [{'item':'a','serials':[]},null]                           | $[1]
            {'item':5,'serials':[]}                                    | $.item
            {'item':'a','serials':['9223372036854775808']}             | $.serials[0]
            [{'item':'a','serials':[]},                                | $
            [{'item':'a','serials':[]},]                               | $
            {'item':'a','serials':[]} {'item':'b','serials':[]}        | $
            []                                                         | $
            ` `                                                        | $
            """)
    void aBadItemIsNamedAndNothingOfItsRequestIsKept(String body, String path) {
        String input = slots("orders") + "input";
        Request bad =
                server.request("POST", input).producer("p", 0, 0).closing().json(body);
        problem(bad.send(), path);
        server.get(input).expect(404);

        server.send("PUT", input).expect(201);
        problem(bad.send(), path);
        server.request("POST", input)
                .producer("p", 0, 0)
                .json("{'item':'ok','serials':[]}")
                .send()
                .expect(200);
        assertThat(server.get(input).text()).isEqualTo("[{\"item\":\"ok\",\"serials\":[]}]");
    }

    @Test
    void onlyAClosingRequestMayBeEmpty() {
        String input = slots("open") + "input";
        assertThat(problem(server.append(input, ""), "$")).contains("Stream-Closed");
        assertThat(server.request("POST", input).closing().send().expect(204).closed())
                .isTrue();
        assertThat(server.get(input).text()).isEqualTo("[]");
    }

    @Test
    void filesFromWindowsAreAcceptedAndTextIsKeptExactly() {
        String slots = slots("open");
        server.append(slots + "input", "\uFEFF[\r\n  'a b\\r\\n',\r\n  '🌊, [å]'\r\n]\r\n")
                .expect(204);
        server.finish(slots + "input", "\uFEFF'\uFEFF'\r\n");
        assertThat(server.ended(slots + "$result").array()).containsExactly("a b\r\n", "🌊, [å]", "\uFEFF");
        try (Events events = server.request("GET", slots + "input?live=sse").events()) {
            assertThat(new JsonArray(events.next("data").data())).containsExactly("a b\r\n", "🌊, [å]", "\uFEFF");
        }
    }

    @Test
    void anotherEncodingIsRefusedByName() {
        Request request =
                server.request("POST", slots("open") + "input").body("application/json", "\"a\"".getBytes(UTF_16));
        assertThat(problem(request.send(), "$")).contains("UTF-8");
    }

    @Test
    void aBatchHasAtMost4096Items() {
        String input = slots("open") + "input";
        server.append(input, batchOf(4096)).expect(204);
        assertThat(tooLarge(server.append(input, batchOf(4097)))).contains("4096");
        assertThat(server.get(input).array()).hasSize(4096);
    }

    @Test
    void aBodyHasAtMost16MiB() {
        String input = slots("audio") + "input";
        String tail = server.request("POST", input)
                .body("audio/wav", new byte[16 << 20])
                .send()
                .expect(204)
                .nextOffset();
        tooLarge(server.request("POST", input)
                .body("audio/wav", new byte[(16 << 20) + 1])
                .send());
        assertThat(server.send("HEAD", input).nextOffset()).isEqualTo(tail);
    }
}
