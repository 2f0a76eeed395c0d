package dev.weir.tests;

import static dev.weir.tests.Refusals.allowsOnly;
import static dev.weir.tests.Refusals.tooLarge;
import static dev.weir.tests.Refusals.tooMany;
import static org.assertj.core.api.Assertions.assertThat;

import io.vertx.core.json.JsonObject;
import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Every switch and limit of {@code @DurableStreamPolicy}, each chosen by a selector on one method. */
class HttpPolicyTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private final String mill = "/mills/" + UUID.randomUUID();

    private String create(String endpoint) {
        String session = mill + "/" + endpoint + "/invocations/" + UUID.randomUUID();
        server.send("PUT", session).expect(201);
        return session;
    }

    @ParameterizedTest
    @CsvSource({
        "open,              '',               GET HEAD PUT DELETE",
        "open,              /streams/input,   GET HEAD PUT POST DELETE",
        "open,              /streams/$result, GET HEAD PUT DELETE",
        "no-writes,         /streams/input,   GET HEAD PUT DELETE",
        "no-slot-delete,    '',               GET HEAD PUT DELETE",
        "no-slot-delete,    /streams/input,   GET HEAD PUT POST",
        "no-slot-delete,    /streams/$result, GET HEAD PUT",
        "no-session-delete, '',               GET HEAD PUT",
        "no-session-delete, /streams/input,   GET HEAD PUT POST DELETE"
    })
    void allowListsExactlyTheMethodsThatWork(String endpoint, String resource, String methods) {
        String[] allowed = methods.split(" ");
        for (String method : List.of("GET", "HEAD", "PUT", "POST", "PATCH", "DELETE")) {
            String session = create(endpoint);
            JsonObject before = server.get(session).object();
            Reply reply = server.request(method, session + resource)
                    .json(method.equals("POST") ? "'a'" : "")
                    .send();
            if (List.of(allowed).contains(method)) {
                assertThat(reply.status()).as(method).isIn(200, 204);
            } else {
                allowsOnly(reply, allowed);
                assertThat(server.get(session).object()).isEqualTo(before);
            }
        }
    }

    @Test
    void withoutExternalWritesAPostNeitherClosesNorCreates() {
        String session = mill + "/no-writes/invocations/s";
        server.request("POST", session + "/streams/input").closing().send().expect(405);
        server.get(session).expect(404);
    }

    @Test
    void theReaderLimitCountsLiveReadersOfOneStreamUntilTheyLeave() {
        String session = create("one-reader");
        String input = session + "/streams/input";
        server.append(input, "'a'").expect(204);
        try (Events reader = server.request("GET", input + "?live=sse").events()) {
            reader.next("data");
            tooMany(server.get(input + "?live=sse"));
            tooMany(server.get(input + "?live=long-poll"));
            server.get(input).expect(200);
            server.get(session + "/streams/$result?live=long-poll").expect(200);
        }
        Await.until(() -> server.get(input + "?live=long-poll").status() == 200);
    }

    @Test
    void anAppendOverTheRateIsNotStoredAndCanBeRetried() {
        String input = create("slow") + "/streams/input";
        int accepted = -1;
        Request append;
        Reply reply;
        do {
            accepted++;
            append = server.request("POST", input).producer("p", 0, accepted).json("'a'");
            reply = append.send();
        } while (reply.status() == 200);
        tooMany(reply);
        assertThat(accepted).isPositive();
        assertThat(server.get(input).array()).hasSize(accepted);
        server.append(create("slow") + "/streams/input", "'another stream'").expect(204);

        Request retry = append;
        Await.until(() -> retry.send().status() == 200);
        assertThat(server.get(input).array()).hasSize(accepted + 1);
    }

    @Test
    void theBodyLimitIsExact() {
        String input = create("small") + "/streams/input";
        server.append(input, "'" + "x".repeat(14) + "'").expect(204);
        assertThat(tooLarge(server.append(input, "'" + "x".repeat(15) + "'"))).contains("16 bytes");
        assertThat(server.get(input).array()).hasSize(1);
    }
}
