package dev.weir.tests;

import static dev.weir.tests.Refusals.allowsOnly;
import static dev.weir.tests.Refusals.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** How sessions come to exist, and which slots they have. */
class HttpSessionTest {
    @RegisterExtension
    static final SharedServer showcase = SharedServer.showcase();

    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private static List<String> slotNames(Reply manifest) {
        return manifest.expect(200).object().getJsonArray("streams").stream()
                .map(slot -> ((JsonObject) slot).getString("name"))
                .toList();
    }

    @Test
    void theBaseUrlMakesANewSessionEachTime() {
        String base = "/mills/base/prefix-in-body";
        Request create = server.request("PUT", base).json("{'prefix':'>'}");
        Reply first = create.send().expect(201);
        assertThat(first.body()).isEmpty();
        String session = first.header("Location");
        assertThat(session).matches(base + "/invocations/[0-7][0-9A-HJKMNP-TV-Z]{25}");
        assertThat(create.send().expect(201).header("Location")).isNotEqualTo(session);

        server.finish(session + "/streams/input", "'a'");
        assertThat(server.ended(session + "/streams/$result").array()).containsExactly(">a");
        allowsOnly(server.append(base, "{'prefix':'>'}"), "PUT");
    }

    @Test
    void theBaseUrlFindsItsSessionAgainByAnIdempotencyKey() {
        Request create = server.request("PUT", "/mills/base/prefix-in-path/a").header("Idempotency-Key", "k");
        String session = create.send().expect(201).header("Location");
        assertThat(create.send().expect(200).header("Location")).isEqualTo(session);
        Request changed = server.request("PUT", "/mills/base/prefix-in-path/b").header("Idempotency-Key", "k");
        envelope(changed.send(), 409, "CONFLICT");
    }

    @Test
    void aSessionPutIsRepeatableWithEqualArguments() {
        String session = "/mills/put/prefix-in-body/invocations/Job_1.a-b";
        Reply created = server.request("PUT", session).json("{'prefix':'a'}").send();
        assertThat(created.expect(201).header("Location")).isEqualTo(session);
        assertThat(created.body()).isEmpty();
        server.request("PUT", session).json("{ 'prefix': '\\u0061' }").send().expect(200);
        envelope(server.request("PUT", session).json("{'prefix':'b'}").send(), 409, "CONFLICT");
        allowsOnly(server.send("POST", session), "GET", "HEAD", "PUT", "DELETE");
    }

    @Test
    void aSessionIdHasAtMost128PlainCharacters() {
        String sessions = "/mills/ids/open/invocations/";
        server.send("PUT", sessions + "x".repeat(128)).expect(201);
        for (String id : List.of("x".repeat(129), "a%20b", "%C3%A5", "a:b")) {
            server.send("PUT", sessions + id).expect(400);
        }
    }

    @Test
    void theManifestListsEverySlotByItsPublicName() {
        String session = "/pipes/manifest/uppercase/invocations/s";
        String tail = showcase.append(session + "/streams/inbox", "['a','b']")
                .expect(204)
                .nextOffset();
        assertThat(Await.items(showcase.weir(), session + "/streams/outbox", 2)).containsExactly("A", "B");
        String outTail = showcase.send("HEAD", session + "/streams/outbox").nextOffset();

        Reply open = showcase.get(session).expect(200);
        assertThat(open.header("Content-Type")).isEqualTo("application/json");
        assertThat(open.header("Cache-Control")).isEqualTo("no-store");
        assertThat(open.header("Stream-Closed")).isNull();
        assertThat(open.object()).isEqualTo(new JsonObject("""
                {"session":"s","closed":false,"fork":null,"streams":[
                 {"name":"inbox","contentType":"application/json","nextOffset":"%s",
                  "closed":false,"cancelled":false,"deleted":false},
                 {"name":"outbox","contentType":"application/json","nextOffset":"%s",
                  "closed":false,"cancelled":false,"deleted":false}]}
                """.formatted(tail, outTail)));

        showcase.finish(session + "/streams/inbox", "");
        showcase.ended(session + "/streams/outbox");
        assertThat(showcase.get(session).object().getBoolean("closed")).isTrue();
        Reply head = showcase.send("HEAD", session).expect(200);
        assertThat(head.closed()).isTrue();
        assertThat(head.body()).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"input", "$result", "Inbox", "inbox/more"})
    void onlyPublicNamesHaveUrls(String name) {
        String session = "/pipes/names/uppercase/invocations/s";
        showcase.append(session + "/streams/inbox", "'a'").expect(204);
        for (String method : List.of("GET", "PUT", "POST", "DELETE")) {
            showcase.send(method, session + "/streams/" + name).expect(404);
        }
    }

    @Test
    void aSelectorRenamesASlotOnItsEndpointAlone() {
        server.append("/mills/selector/renamed/invocations/a/streams/in", "'x'").expect(204);
        server.append("/mills/selector/open/invocations/b/streams/input", "'x'").expect(204);
        assertThat(slotNames(server.get("/mills/selector/renamed/invocations/a")))
                .containsExactly("in", "$result");
        assertThat(slotNames(server.get("/mills/selector/open/invocations/b"))).containsExactly("input", "$result");
    }

    @Test
    void readingAndDeletingCreateNothing() {
        String session = "/mills/absent/open/invocations/s";
        for (String url : List.of(session, session + "/streams/input", session + "/streams/$result")) {
            envelope(server.get(url), 404, "RESOURCE_NOT_FOUND");
            server.send("HEAD", url).expect(404);
            server.send("DELETE", url).expect(404);
        }
        server.get(session + "/streams/$result?live=sse").expect(404);
        server.get(session + "/streams/$result?live=long-poll").expect(404);
        server.send("PUT", session).expect(201);
    }

    @Test
    void aSlotPutCreatesTheSession() {
        String slots = "/mills/slot-put/prefix-in-path/p/invocations/s/streams/";
        Reply created = server.send("PUT", slots + "$result").expect(201);
        assertThat(created.header("Content-Type")).isEqualTo("application/json");
        server.request("PUT", slots + "input").json("").send().expect(200);
        server.request("PUT", slots + "input")
                .header("Content-Type", "text/plain")
                .send()
                .expect(409);
        server.request("PUT", slots + "input").json("'early'").send().expect(400);

        server.finish(slots + "input", "'a'");
        server.ended(slots + "$result");
        assertThat(server.get(slots + "%24result?offset=" + created.nextOffset())
                        .array())
                .containsExactly("pa");
    }

    @Test
    void racingFirstAppendsShareOneSession() {
        String slots = "/mills/race/sum/invocations/s/streams/";
        List<CompletableFuture<Reply>> appends = Stream.generate(
                        () -> server.request("POST", slots + "input").json("1").sendAsync())
                .limit(16)
                .toList();
        appends.forEach(reply -> reply.join().expect(204));
        server.finish(slots + "input", "");
        assertThat(server.ended(slots + "$result").array()).containsExactly("16");
    }

    @Test
    void theQueryIsNeededOnlyToCreateTheSession() {
        String session = "/mills/query/prefix-in-query/invocations/s";
        envelope(server.append(session + "/streams/input", "'lost'"), 400, "REQUEST_MISSING_VALUE");
        envelope(server.send("PUT", session), 400, "REQUEST_MISSING_VALUE");
        server.get(session).expect(404);

        server.append(session + "/streams/input?p=q", "'a'").expect(204);
        server.send("PUT", session).expect(200);
        server.send("PUT", session + "?p=q").expect(200);
        server.send("PUT", session + "?p=other").expect(409);
        server.send("PUT", session + "/streams/input").expect(200);
        server.finish(session + "/streams/input", "'b'");
        assertThat(server.ended(session + "/streams/$result").array()).containsExactly("qa", "qb");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            prefix-in-header | ``   | ``             | ha
            prefix-in-body   | ``   | {'prefix':'b'} | ba
            prefix-twice     | ?p=q | {'more':'b'}   | qba
            """)
    void argumentsOutsideTheUrlNeedASessionPut(String endpoint, String query, String body, String expected) {
        String session = "/mills/eager/" + endpoint + "/invocations/" + endpoint;
        String input = session + "/streams/input";
        Request early =
                server.request("POST", input + query).header("X-Prefix", "h").json("'a'");
        assertThat(envelope(early.send(), 404, "RESOURCE_NOT_FOUND")).contains("PUT " + session);
        assertThat(server.send("PUT", input + query).expect(400).text()).contains("PUT " + session);
        envelope(server.send("PUT", session + query), 400, "REQUEST_MISSING_VALUE");
        server.get(session).expect(404);

        server.request("PUT", session + query)
                .header("X-Prefix", "h")
                .json(body)
                .send()
                .expect(201);
        server.send("PUT", input).expect(200);
        server.finish(input, "'a'");
        assertThat(server.ended(session + "/streams/$result").array()).containsExactly(expected);
    }

    @Test
    void aValueResultIsOneItemAndNoneIsNotAStatus() {
        String slots = "/mills/value/first/invocations/s/streams/";
        server.send("PUT", slots + "input").expect(201);
        Reply pending = server.get(slots + "$result").expect(200);
        assertThat(pending.text()).isEqualTo("[]");
        assertThat(pending.closed()).isFalse();
        server.finish(slots + "input", "");
        assertThat(server.ended(slots + "$result").text()).isEqualTo("[null]");
    }

    @Test
    void aMethodWithNoResultHasNoResultSlot() {
        String session = "/mills/unit/watch/invocations/s";
        server.finish(session + "/streams/input", "'a'");
        assertThat(slotNames(server.get(session))).containsExactly("input");
        server.get(session + "/streams/$result").expect(404);
    }

    @Test
    void aRecordOfStreamsHasOneSlotForEachField() {
        String session = "/pipes/split/split/invocations/s";
        showcase.finish(session + "/streams/input", "[1,2,3,4,-5]");
        assertThat(showcase.ended(session + "/streams/odd").array()).containsExactly(1, 3, -5);
        assertThat(showcase.ended(session + "/streams/even").array()).containsExactly(2, 4);
        assertThat(slotNames(showcase.get(session))).containsExactly("input", "even", "odd");
        showcase.get(session + "/streams/$result").expect(404);
        allowsOnly(showcase.append(session + "/streams/even", "2"), "GET", "HEAD", "PUT", "DELETE");
    }
}
