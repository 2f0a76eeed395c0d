package dev.weir.tests;

import static dev.weir.tests.Refusals.envelope;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Wherever a request can name a place in a stream, that of another stream is refused. */
class HttpOffsetTest {
    @RegisterExtension
    static final SharedServer server = SharedServer.bindings();

    private final String stream = "/v1/stream/" + UUID.randomUUID();

    private Request fork(String offset) {
        return server.request("PUT", stream + "-fork")
                .header("Stream-Forked-From", stream)
                .header("Stream-Fork-Offset", offset);
    }

    private static void assertRefused(String url, String offset) {
        for (Request read : List.of(
                server.request("GET", url + "?offset=" + offset),
                server.request("GET", url + "?live=long-poll&offset=" + offset),
                server.request("GET", url + "?live=sse&offset=" + offset),
                server.request("GET", url + "?live=sse&offset=-1").header("Last-Event-ID", offset))) {
            assertThat(envelope(read.send(), 410, "RESOURCE_DELETED")).contains("offset -1");
        }
    }

    @Test
    void aStreamThatIsMadeAgainRefusesTheEarlierOnesOffsets() {
        String stale = server.request("PUT", stream).json("[1,2]").send().nextOffset();
        server.send("DELETE", stream).expect(204);

        server.request("PUT", stream).json("[3]").send().expect(201);
        assertRefused(stream, stale);
        String fresh = server.append(stream, "4").nextOffset();
        assertRefused(stream, stale);
        server.append(stream, "5").expect(204);
        assertRefused(stream, stale);
        assertRefused(stream, "0000000000000000_0000000000000002");

        assertThat(envelope(fork(stale).send(), 400, "VALIDATION_ERROR")).contains("Stream-Fork-Offset");
        fork(fresh).send().expect(201);
        fork(fresh).send().expect(200);
        fork(stale).send().expect(409);
    }

    @Test
    void aForkSharesOffsetsUpToItsCut() {
        String shared = server.request("PUT", stream).json("[1,2]").send().nextOffset();
        String sourcesOwn = server.append(stream, "3").nextOffset();
        assertThat(fork(shared).send().expect(201).nextOffset()).isEqualTo(shared);
        String forksOwn = server.append(stream + "-fork", "30").nextOffset();

        assertThat(forksOwn).isGreaterThan(shared);
        assertThat(server.get(stream + "-fork?offset=" + shared).array()).containsExactly(30);
        assertRefused(stream + "-fork", sourcesOwn);
        assertRefused(stream, forksOwn);
    }
}
